import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from ipaddress import ip_address

import pytest

from mergeops.remote import connections, session
from mergeops.remote.errors import FetchError, HostDownError, NotFetchedError
from mergeops.remote.fetcher import Fetcher
from mergeops.remote.hosts import HostPolicy, is_public
from mergeops.remote.logins import Login
from mergeops.remote.sources import RemoteSource
from tests.fakes.charts import FakeChartHost
from tests.fakes.git_host import GitHost
from tests.fakes.internet import DOMAIN, PRIVATE, PUBLIC, Proxy


@pytest.fixture
def get(tmp_path):
    def download(url, fetcher=None, **lists):
        policy = HostPolicy(**{name: frozenset([each]) for name, each in lists.items()})
        return (fetcher or Fetcher(tmp_path, hosts=policy)).download(RemoteSource.of(url), url).body

    return download


@pytest.fixture
def outside(internet):
    with internet.place(FakeChartHost(), "outside") as host:
        host.pages["/page"] = b"public"
        yield host


@pytest.fixture
def inside(internet):
    with internet.place(FakeChartHost(), "inside", PRIVATE) as host:
        host.pages["/page"] = b"private"
        yield host


def test_which_addresses_are_public():
    private = (
        "0.0.0.0 127.0.0.1 10.0.0.1 172.16.0.1 192.168.0.1 169.254.0.1 100.64.0.1 224.0.0.1 :: ::1 fe80::1 fd00::1"
    )
    embedded = "::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1:: fec0::1 ff0e::1"
    assert [each for each in f"{private} {embedded}".split() if is_public(ip_address(each))] == []
    assert all(is_public(ip_address(each)) for each in ("1.2.3.4", "2a00::1", "::ffff:1.2.3.4", "64:ff9b::102:304"))


def test_a_private_address_needs_a_list_that_names_its_host(get, inside, outside):
    outside.redirects["/moved"] = f"{inside.url}/page"
    by_number = inside.url.replace(f"inside.{DOMAIN}", PRIVATE)
    for url in (f"{inside.url}/page", f"{outside.url}/moved", f"{by_number}/page"):
        for lists in ({}, {"only": "*"}):
            with pytest.raises(NotFetchedError, match="has a private address, and is not in MERGEOPS_PRIVATE_HOSTS"):
                get(url, **lists)
    assert inside.requests == []
    assert get(f"{outside.url}/moved", private=inside.host) == get(f"{inside.url}/page", only=f"*.{DOMAIN}:*")


def test_the_address_that_was_judged_is_the_one_connected_to(get, internet, inside):
    internet.addresses[f"inside.{DOMAIN}"] = [PUBLIC, PRIVATE]
    with socket.socket() as closed_port:
        closed_port.bind((PUBLIC, int(inside.host.partition(":")[2])))
        with pytest.raises(HostDownError, match="refused"):
            get(f"{inside.url}/page")
    assert inside.requests == []


def test_git_meets_the_same_guard(internet, tmp_path):
    with (
        internet.place(GitHost(tmp_path / "a"), "git") as public,
        internet.place(GitHost(tmp_path / "b"), "internal", PRIVATE) as private,
    ):
        submodule = f'[submodule "s"]\npath = s\nurl = {private.url}/secret\n'
        repo = public.add("acme/base", {".gitmodules": submodule})
        repo.git("update-index", "--add", "--cacheinfo", f"160000,{private.add('secret', {'a': 'a'}).head},s")
        public.moved["acme/moved"], fetcher = f"{private.url}/secret", Fetcher(tmp_path / "cache")
        assert repo.commit({}) == fetcher.repository(f"{public.host}/acme/base", "").commit
        for address in (f"{private.url}/secret", f"{public.url}/acme/moved"):
            with pytest.raises(NotFetchedError, match="has a private address"):
                fetcher.repository(address, "")
    assert private.requests == []


def test_a_proxy_is_given_the_judged_address_and_only_a_listed_name(get, inside, outside, monkeypatch):
    with Proxy() as proxy:
        monkeypatch.setenv("HTTPS_PROXY", proxy.url)
        assert get(f"{outside.url}/page") == b"public"
        with pytest.raises(NotFetchedError, match="has a private address"):
            get(f"{inside.url}/page")
        assert get(f"{inside.url}/page", private=inside.host) == b"private"
        monkeypatch.setenv("NO_PROXY", f".{DOMAIN}")
        assert get(f"{outside.url}/page") == b"public"
    assert proxy.destinations == [PUBLIC, f"inside.{DOMAIN}"]


def test_a_host_that_is_not_listed_is_read_over_https_with_its_own_certificate(get, internet, outside):
    assert get(f"http://{outside.host}/page") == b"public"
    internet.addresses["other.test"] = [PUBLIC]
    with pytest.raises(HostDownError, match="certificate verify failed"):
        get(f"{outside.url}/page".replace(f"outside.{DOMAIN}", "other.test"))


def test_a_host_that_is_down_is_tried_once(get, internet, tmp_path):
    fetcher = Fetcher(tmp_path)
    with ThreadPoolExecutor(4) as pool:
        tries = [pool.submit(get, f"https://gone.{DOMAIN}/{n}", fetcher) for n in range(8)]
    assert {str(each.exception()) for each in tries} == {f"gone.{DOMAIN} could not be reached (its name was not found)"}
    assert internet.lookups == [f"gone.{DOMAIN}"]


def test_with_no_network_only_a_few_hosts_are_waited_for(get, internet, tmp_path, monkeypatch):
    monkeypatch.setattr(connections, "CONNECT_SECONDS", 0.05)
    fetcher, names = Fetcher(tmp_path), [f"host-{n}.{DOMAIN}" for n in range(10)]
    internet.addresses = {name: [PUBLIC] for name in names}
    with socket.create_server((PUBLIC, 0)) as silent:
        for name in names:
            with pytest.raises(HostDownError, match=r"did not answer in time|no other host has answered"):
                get(f"https://{name}:{silent.getsockname()[1]}/page", fetcher)
    assert internet.lookups == names[:3]


def test_a_request_signs_in_although_another_thread_did_meanwhile(outside, tmp_path):
    outside.login, outside.pages["/other"], respond = "me:secret", b"other", outside.respond
    fetcher = Fetcher(tmp_path, logins=lambda *_: Login("mine", lambda: ("me", "secret")))

    def after_another(request):
        if request.path == "/page":
            fetcher.download(RemoteSource.of(outside.url), f"{outside.url}/other")
        return respond(request)

    fetcher.download(RemoteSource.of(f"{outside.url}/first-contact"), f"{outside.url}/page")
    outside.respond = after_another
    assert fetcher.download(RemoteSource.of(outside.url), f"{outside.url}/page").body == b"public"


def test_a_download_is_limited_in_size(get, outside, monkeypatch):
    monkeypatch.setattr(session, "MAX_DOWNLOAD_BYTES", 5)
    with pytest.raises(FetchError, match="larger than"):
        get(f"{outside.url}/page")


@pytest.mark.parametrize("start", [b"HTTP/1.1 200 OK\r\nSlow: ", b"HTTP/1.1 200 OK\r\n\r\n"])
def test_a_host_that_drips_is_limited_in_time(get, monkeypatch, start):
    monkeypatch.setattr(session, "DOWNLOAD_SECONDS", 0.2)
    done = threading.Event()

    def drip():
        with server.accept()[0] as connection:
            connection.sendall(start)
            while not done.wait(0.02) and connection.send(b"a"):
                pass

    with socket.create_server((PUBLIC, 0)) as server, ThreadPoolExecutor(1) as pool:
        pool.submit(drip)
        with pytest.raises(FetchError, match="took too long"):
            get(f"http://{PUBLIC}:{server.getsockname()[1]}/page", only=f"{PUBLIC}:*")
        done.set()
