"""The App's webhook: deliveries, the record of them, and redelivery on request."""

from concurrent.futures import ThreadPoolExecutor

import httpx2

from tests.fakes.github.errors import not_found
from tests.fakes.github.objects import timestamp
from tests.fakes.github.rest import APP_JWT
from tests.fakes.github.routes import route


class Hook:
    def __init__(self):
        self.server_url = lambda: None
        self.attempts = []
        self._sender = ThreadPoolExecutor(1)

    def deliver(self, delivery, redelivery=False):
        """Tries once, as GitHub does, and gives the status: 0 if nothing answered."""
        try:
            status = delivery.send(url).status_code if (url := self.server_url()) else 0
        except httpx2.TransportError:
            status = 0
        failure = f"Invalid HTTP Response: {status}" if status else "failed to connect"
        record = {
            "guid": delivery.id,
            "delivered_at": timestamp(),
            "redelivery": redelivery,
            "status": "OK" if 200 <= status < 300 else failure,
            "status_code": status,
            "event": delivery.event,
            "action": delivery.payload.get("action"),
        }
        self.attempts.append((record, delivery))
        return status

    def redeliver(self, delivery):
        self._sender.submit(self.deliver, delivery, redelivery=True)


@route("GET", "/app/hook/deliveries", APP_JWT)
def list_deliveries(call):
    attempts, size = call.github.hook.attempts, min(call.query.get("per_page", 30), 100)
    newest = int(call.query.get("cursor", f"v1_{len(attempts)}").removeprefix("v1_"))
    if newest > size:
        call.response_headers["Link"] = f'<{call.url}?per_page={size}&cursor=v1_{newest - size}>; rel="next"'
    return 200, [attempts[index - 1][0] | {"id": index} for index in range(newest, max(newest - size, 0), -1)]


@route("POST", "/app/hook/deliveries/{delivery_id}/attempts", APP_JWT)
def redeliver(call):
    hook, index = call.github.hook, int(call.params["delivery_id"])
    if not 0 < index <= len(hook.attempts):
        raise not_found()
    hook.redeliver(hook.attempts[index - 1][1])
    return 202, {}
