import queue

import pytest
from astropy.table import Table
from pyvo import samp

from vclass import VclassError
from vclass.core.items import Item
from vclass.photometry.archives import star_links
from vclass.resonance.angles import AngleSeries
from vclass.resonance.archives import small_body_links
from vclass.workflows.output.samp import SampLink


@pytest.fixture
def lockfile(tmp_path, monkeypatch):
    """Clients look for a hub only through this file, so they can reach none but the test's own."""
    monkeypatch.setenv("SAMP_HUB", f"std-lockurl:file://{tmp_path / 'hub'}")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(samp.conf, "use_internet", False)
    return tmp_path / "hub"


def test_a_table_is_sent_and_the_row_picked_there_comes_back(project, lockfile):
    hub = samp.SAMPHubServer(web_profile=False, addr="127.0.0.1", lockfile=str(lockfile))
    hub.start()
    topcat, received, picked = samp.SAMPIntegratedClient(addr="127.0.0.1"), queue.Queue(), queue.Queue()
    try:
        topcat.connect()
        topcat.bind_receive_notification(
            "table.load.votable", lambda key, sender, kind, parameters, extra: received.put(parameters)
        )
        link = SampLink(picked.put)
        link.send(project.store.columns(), project.store.select("star5 or star2"), "stars")
        message = received.get(timeout=20)
        assert list(Table.read(message["url"].removeprefix("file://"))["id"]) == ["star2", "star5"]
        topcat.enotify_all("table.highlight.row", url=message["url"], row="1")
        assert picked.get(timeout=20) == [6]
        topcat.notify_all(
            {
                "samp.mtype": "table.select.rowList",
                "samp.params": {"table-id": message["table-id"], "row-list": ["0", "1", "9"]},
            }
        )
        assert picked.get(timeout=20) == [3, 6]
        link.close()
    finally:
        topcat.disconnect()
        hub.stop()


def test_without_a_hub_the_message_says_what_to_do(lockfile):
    with pytest.raises(VclassError, match="Start TOPCAT"):
        SampLink(print)


def test_links_to_archives(project):
    star = project.item("star0").data
    assert star_links(Item("EPIC201107802_k2", star))["SIMBAD"].endswith("Ident=EPIC%20201107802")
    assert star_links(Item("x", star, catalogue={"ra_deg": 10.5, "dec_deg": 3.0}))["MAST"].endswith(
        "10.500000%20%2B3.000000"
    )
    for name, body in (("1988-clone398", "1988"), ("2004 MN4", "2004%20MN4")):
        assert small_body_links(Item(name, AngleSeries(star.time_s, star.flux_ppt)))["JPL"].endswith(f"sstr={body}")
