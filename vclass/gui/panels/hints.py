"""What an empty view says."""

from vclass.workflows.session import Session


def empty_list_hint(session: Session) -> str:
    if not session.columns.item_count:
        return "No items yet. Drop files or folders here, or press Import."
    if session.queue_title:
        return "This queue is empty. Press Show all to leave it."
    return "No item passes the filter. Change it, or clear it to see all the items."
