"""Talking to TOPCAT and Aladin through SAMP. Nothing listens until `SampLink` is made."""

import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any
from xmlrpc.client import Error as RpcError

from pyvo import samp

from vclass.core.errors import VclassError
from vclass.core.items import Array
from vclass.project.columns import Columns
from vclass.tables.writers import write_table
from vclass.workflows.output.export import records, table_types

_OK = {"samp.status": "samp.ok", "samp.result": {}}


class SampLink:
    """`on_rows` is called, in another thread, with the project's rows that are picked elsewhere."""

    def __init__(self, on_rows: Callable[[list[int]], None]) -> None:
        self._on_rows = on_rows
        self._sent: dict[str, list[int]] = {}
        samp.conf.use_internet = False
        self._client = samp.SAMPIntegratedClient(name="vclass", description="Labelling of candidates", addr="127.0.0.1")
        try:
            self._client.connect()
        except (samp.SAMPHubError, OSError, RpcError) as error:
            raise VclassError("No SAMP hub is running. Start TOPCAT or Aladin first.") from error
        self._folder = tempfile.TemporaryDirectory(prefix="vclass-")
        for kind in ("table.highlight.row", "table.select.rowList"):
            self._client.bind_receive_message(kind, self._receive)

    def send(self, columns: Columns, rows: Array, name: str) -> None:
        path = Path(self._folder.name, f"{len(self._sent)}.vot")
        write_table(path, table_types(columns), records(columns, rows))
        self._sent[path.as_uri()] = rows.tolist()
        parameters = {"url": path.as_uri(), "table-id": path.as_uri(), "name": name}
        try:
            receivers = self._client.notify_all({"samp.mtype": "table.load.votable", "samp.params": parameters})
        except (OSError, RpcError) as error:
            raise VclassError("The SAMP hub has gone. Connect again.") from error
        if not receivers:
            raise VclassError("No program that takes tables is connected to the SAMP hub.")

    def _receive(
        self, key: str, sender: str, message_id: str | None, kind: str, parameters: Mapping[str, Any], extra: Any
    ) -> None:
        rows = self._sent.get(parameters.get("table-id", "")) or self._sent.get(parameters.get("url", ""), [])
        picked = parameters.get("row-list", [parameters.get("row", "")])
        if found := [rows[int(n)] for n in picked if str(n).isdecimal() and int(n) < len(rows)]:
            self._on_rows(found)
        if message_id:
            self._client.reply(message_id, _OK)

    def close(self) -> None:
        try:
            self._client.disconnect()
        except (samp.SAMPClientError, OSError, RpcError):  # the hub has closed already
            self._client.client.stop()
        self._folder.cleanup()
