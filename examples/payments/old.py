"""A: the shop as it is. Usage: old.py PORT DATABASE"""
import json
import os
import sqlite3
import sys
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.request import Request, urlopen

port, path = sys.argv[1:]
db = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
db.executescript(Path("schema.sql").read_text())


def charge(customer, cents):
    body = json.dumps({"customer": customer, "amount": cents}).encode()
    headers = {"Content-Type": "application/json", "Idempotency-Key": str(uuid.uuid4())}
    with urlopen(Request(os.environ["PAYMENTS_URL"] + "/charges", body, headers)) as reply:
        return json.load(reply)["id"]


def order(customer, cents):
    row = db.execute("INSERT INTO orders VALUES (NULL, ?, ?, ?, 'paid')", (customer, cents, charge(customer, cents)))
    return {"id": row.lastrowid, "status": "paid"}


def ship(order):
    db.execute("UPDATE orders SET status = 'shipped' WHERE id = ?", (order,))
    return {"status": "shipped"}


def join(customer):
    charge(customer, 500)
    return {"id": db.execute("INSERT INTO members VALUES (NULL, ?)", (customer,)).lastrowid}


def tip(customer, cents):
    charge(customer, cents)
    return {"thanks": True}


ROUTES = {"/orders": order, "/shipments": ship, "/members": join, "/tips": tip}


class Shop(BaseHTTPRequestHandler):
    def do_POST(self):
        if self.path not in ROUTES:
            return self.send_error(404)
        fields = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        body = json.dumps(ROUTES[self.path](**fields)).encode()
        self.send_response(201)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(body)


ThreadingHTTPServer(("127.0.0.1", int(port)), Shop).serve_forever()
