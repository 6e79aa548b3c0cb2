"""A server on loopback that answers as the CDS and MAST do, going by astroquery's source and their documentation."""

import email
import io
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit
from xml.sax.saxutils import escape

import numpy as np
import requests
from PIL import Image
from scipy.spatial import KDTree

RR_LYR = (291.366304, 42.784359)
TEXTS = ("DR3Name", "Name", "Type", "main_id", "main_type")
_send = requests.adapters.HTTPAdapter.send


def send_to_loopback(adapter, request, **options):
    """Stands in for the sending of every request, so that none can leave this machine."""
    if Archives.running is None:
        raise requests.ConnectionError("no server is running")
    request = request.copy()
    request.url = f"http://127.0.0.1:{Archives.running.server_port}/{request.url.partition('://')[2]}"
    return _send(adapter, request, **options | {"proxies": {}})


def beside(place, east_arcsec=0.0, north_arcsec=0.0):
    return place[0] + east_arcsec / 3600 / np.cos(np.radians(place[1])), place[1] + north_arcsec / 3600


def _directions(places):
    ra, dec = np.radians(places).T
    return np.column_stack([np.cos(ra) * np.cos(dec), np.sin(ra) * np.cos(dec), np.sin(dec)])


def _mast_table(rows, names):
    types = {str: "string", float: "float", int: "int"}
    fields = [{"name": name, "type": types[type(rows[0][name])] if rows else "string"} for name in names]
    return {"status": "COMPLETE", "fields": fields, "data": rows, "paging": {"page": 1, "pagesFiltered": 1}}


class Archives(ThreadingHTTPServer):
    """`faults` maps a part of a request to `slow`, `cut`, `empty`, `overflow`, `page` or an HTTP status."""

    running = None

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.tables = {"vizier:I/355/gaiadr3": [], "vizier:B/vsx/vsx": [], "simbad": []}
        self.places, self.observations, self.products, self.files = {}, [], [], {}
        self.faults, self.asked, self.released, self._trees = {}, [], threading.Event(), {}
        self.add_star("RR Lyr", RR_LYR, vsx=("RRAB", 0.566788))

    def __enter__(self):
        requests.adapters.HTTPAdapter.send = send_to_loopback
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        Archives.running = self
        return self

    def __exit__(self, *error):
        Archives.running = None
        self.released.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, address):
        """A client that gave up has closed its end."""

    def add_star(self, name, place, g_mag=12.0, vsx=None, simbad="Star", motion=(0.0, 0.0), parallax=10.0, colour=0.5):
        """`place` is that of 2000, and `motion` is in mas a year. Gaia has the star where it stood in 2016."""
        gaia, variables, objects = self.tables.values()
        later = beside(place, *(0.016 * own for own in motion))
        values = {"DR3Name": f"Gaia DR3 {len(gaia)}", "RAdeg": later[0], "DEdeg": later[1], "Gmag": g_mag}
        values |= {"Plx": parallax, "e_Plx": 0.05, "pmRA": motion[0], "pmDE": motion[1], "BP-RP": colour}
        gaia.append((later, values))
        if vsx:
            variables.append((place, {"Name": name, "Type": vsx[0], "Period": vsx[1]}))
        if simbad:
            objects.append((place, {"main_id": name, "main_type": simbad}))
        self.places[name.lower()] = place

    def add_file(self, target, place, name, content, segment=1, cadence_s=120.0, pipeline="SPOC", description=""):
        obsid, uri = str(len(self.observations) + 1), f"mast:product/{len(self.files)}"
        observed = {"obsid": obsid, "target_name": target, "s_ra": float(place[0]), "s_dec": float(place[1])}
        self.observations.append(
            observed | {"provenance_name": pipeline, "sequence_number": segment, "t_exptime": cadence_s}
        )
        product = {"parent_obsid": obsid, "dataURI": uri, "size": len(content), "description": description or "Data"}
        self.products += [product | {"productFilename": own} for own in (name, name.replace("lc.", "tp."))]
        self.files[uri] = content

    def cross_match(self, form, fault):
        numbers, ra, dec = np.loadtxt(io.StringIO(form["cat1"]), delimiter=",", skiprows=1, ndmin=2).T
        entries, names = self.tables[form["cat2"]], form["cols2"].split(",")
        if (key := (form["cat2"], len(entries))) not in self._trees:
            self._trees[key] = KDTree(_directions([place for place, _ in entries]))
        tree, asked, rows = self._trees[key], _directions(np.c_[ra, dec]), []
        for n, near in enumerate(tree.query_ball_point(asked, np.radians(float(form["distMaxArcsec"]) / 3600))):
            for k in near if fault != "empty" else ():
                apart = np.degrees(np.linalg.norm(tree.data[k] - asked[n])) * 3600
                cells = [apart, int(numbers[n]), *(entries[k][1][name] for name in names)]
                rows.append("".join(f"<TD>{'' if cell is None else escape(str(cell))}</TD>" for cell in cells))
        types = {"angDist": '"double"', "vclass_number": '"int"'}
        types |= {name: '"unicodeChar" arraysize="*"' if name in TEXTS else '"double"' for name in names}
        return (
            '<?xml version="1.0" encoding="UTF-8"?><VOTABLE version="1.3" xmlns="http://www.ivoa.net/xml/VOTable/v1.3">'
            '<RESOURCE type="results"><INFO name="QUERY_STATUS" value="OK"/><TABLE>'
            + "".join(f'<FIELD name="{name}" datatype={type}/>' for name, type in types.items())
            + f"<DATA><TABLEDATA>{''.join(f'<TR>{row}</TR>' for row in rows)}</TABLEDATA></DATA></TABLE>"
            + '<INFO name="QUERY_STATUS" value="OVERFLOW"/>' * (fault == "overflow")
            + "</RESOURCE></VOTABLE>"
        ).encode()

    def resolve(self, names):
        known = {name.lower(): self.places[name.lower()] for name in names if name.lower() in self.places}
        found = [{"searchString": n, "resolver": "SIMBAD", "ra": ra, "decl": dec} for n, (ra, dec) in known.items()]
        return {"resolvedCoordinate": found, "status": ""}

    def invoke(self, request):
        if request["service"] == "Mast.Caom.Products":
            rows = [own for own in self.products if own["parent_obsid"] in request["params"]["obsid"].split(",")]
            return _mast_table(rows, ("parent_obsid", "dataURI", "size", "description", "productFilename"))
        ra, dec, radius = map(float, request["params"]["position"].split(","))
        rows = [own for own in self.observations if np.hypot(own["s_ra"] - ra, own["s_dec"] - dec) < 2 * radius]
        return _mast_table(
            rows, ("obsid", "target_name", "s_ra", "s_dec", "provenance_name", "sequence_number", "t_exptime")
        )

    def answer(self, path, query, form, fault):
        if "/xmatch/" in path:
            return self.cross_match(form, fault)
        if "/Download/" in path:
            return self.files[query["uri"][0]]
        if "hips2fits" in path:
            y, x = np.mgrid[-200:200, -200:200]
            light = sum(np.exp(-((x - east) ** 2 + (y - north) ** 2) / 50) for east, north in ((0, 0), (40, -25)))
            Image.fromarray((255 * light.clip(0, 1)).astype(np.uint8)).save(content := io.BytesIO(), "JPEG")
            return content.getvalue()
        if "columnsconfig" in path:
            return json.dumps({name: {"type": "string"} for name in ("dataproduct_type", "provenance_name")}).encode()
        found = self.resolve(query["name"]) if "resolver" in path else self.invoke(json.loads(form["request"]))
        return json.dumps(found).encode()


class _Handler(BaseHTTPRequestHandler):
    def _form(self):
        body, kind = self.rfile.read(int(self.headers.get("Content-Length", 0))), self.headers.get("Content-Type", "")
        if not kind.startswith("multipart"):
            return {name: values[0] for name, values in parse_qs(body.decode()).items()}
        parts = email.message_from_bytes(f"Content-Type: {kind}\n\n".encode() + body).get_payload()
        return {part.get_param("name", header="Content-Disposition"): part.get_payload() for part in parts}

    def _respond(self):
        url, form, server = urlsplit(self.path), self._form(), self.server
        server.asked.append(asked := f"{self.command} {self.path} {form}")
        fault = next((fault for part, fault in server.faults.items() if part in asked), None)
        if fault == "slow":
            server.released.wait(60)
        is_page = fault == "page" or isinstance(fault, int)
        body = b"<html>Down for repair</html>" if is_page else server.answer(url.path, parse_qs(url.query), form, fault)
        self.send_response(fault if isinstance(fault, int) else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body[: len(body) // 2] if fault == "cut" else body)

    do_GET = do_POST = do_HEAD = _respond

    def log_message(self, *words):
        pass
