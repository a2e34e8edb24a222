import json
import re
import stat
from ipaddress import ip_address

import pytest
from ansible_collections.spraylens.kubespray.analyzer.sharing.anonymizer import Anonymizer
from ansible_collections.spraylens.kubespray.analyzer.sharing.discovery import Names
from hypothesis import given
from hypothesis import strategies as st

from tests.render.made_runs import failed_join
from tests.render.reports import FAILED, ROOT, SLOW, report_of

from .bundles import all_text_of, bundle

RECORDINGS = [FAILED, SLOW, *sorted(ROOT.glob("tests/recordings/*/run.tar.gz"))[::4]]


def anonymized(text, hosts=()):
    names = Names(run_hosts=dict.fromkeys(hosts))
    names.learn_text(text)
    return Anonymizer(names).anonymize(text)


@pytest.mark.parametrize("run", RECORDINGS, ids=lambda path: "/".join(path.parts[-2:]))
def test_an_anonymized_recording_gives_the_same_category_and_origin(run, tmp_path):
    path, _ = bundle(tmp_path, run, "--anonymize")
    before, after = report_of(run)["diagnosis"], report_of(path)["diagnosis"]
    assert after["category"] == before["category"]
    real = json.loads((tmp_path / "shared.private-names.json").read_text())["hosts"]
    if origin := before["origin"]:
        assert after["origin"]["role"] == origin["role"]
        assert sorted(real.get(host, host) for host in after["origin"]["hosts"]) == sorted(origin["hosts"])
    assert not re.findall(r"\bnode[123]\b|\b10\.77\.|lab\.test", all_text_of(path))


def test_names_go_from_text_and_paths_and_the_key_stays_outside(tmp_path):
    said = "ssh mlopez@10.4.7.21 via jump.initech.com, see /home/mlopez/initech/hosts.yml"
    run = failed_join(tmp_path / "run", said, hosts=("Saturn.dc2.initech.com", "rack 7:titan"))
    path, told = bundle(tmp_path, run, "--anonymize")
    assert not re.findall(r"(?i)mlopez|initech|saturn|titan|dc2|10\.4\.7", all_text_of(path))
    assert report_of(path)["diagnosis"]["evidence"][0]["file"] == "logs/host2/kubelet.log"
    key = tmp_path / "shared.private-names.json"
    names = json.loads(key.read_text())
    assert (names["users"], names["addresses"]) == ({"user1": "mlopez"}, {"198.18.0.21": "10.4.7.21"})
    assert stat.S_IMODE(key.stat().st_mode) == 0o600
    assert "addresses 1" in told and str(key) in told


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("dial tcp 10.1.2.3:2380 from 10.1.2.9, 10.1.3.3.", "dial tcp 198.18.0.3:2380 from 198.18.0.9, 198.18.1.3."),
        ("ip-10-1-2-3.ec2.internal is 10.1.2.3", "ip-198-18-0-3.ec2.internal is 198.18.0.3"),
        ("[fd00:7::5]:6443 fd00:7:0::5: refused", "[2001:db8::1]:6443 2001:db8::1: refused"),
        ("link/ether 52:54:00:AB:cd:01", "link/ether 02:00:00:00:00:01"),
        ("member-db7.pem kube-apiserver-db7_1a DB7 db70", "member-host1.pem kube-apiserver-host1_1a host1 db70"),
        (r'"a\ndb7\t10.1.2.3\u003edb7" %2Fdb7', r'"a\nhost1\t198.18.0.3\u003ehost1" %2Fhost1'),
        ("no_proxy=.acme.com db7.acme.com", "no_proxy=.domain1.example host1.domain1.example"),
        ("https://harbor.acme.dev/v2", "https://domain1.domain2.example/v2"),
        ('pull image "nexus:5000/pause:3.9"', 'pull image "host2:5000/pause:3.9"'),
        ("123456789012.dkr.ecr.eu-west-1.amazonaws.com", "domain1.dkr.ecr.eu-west-1.amazonaws.com"),
        ("Jun  5 10:00:00 pluto kubelet[1]: on pluto", "Jun  5 10:00:00 host2 kubelet[1]: on host2"),
        ("[jdoe@ops3 ~]$ ls /home/jdoe", "[user1@host2 ~]$ ls /home/user1"),
        ("valid for kubernetes, mars, not venus", "valid for kubernetes, host2, not host3"),
        ('node "host1" is not db7', 'node "host3" is not host2'),
        ("https://10.1.2.3.nip.io app-1.10.1.2.3.nip.io", "https://198.18.0.3.nip.io domain1.198.18.0.3.nip.io"),
        ("10-1-2-3.sslip.io 10-1-2-4.default.pod", "198-18-0-3.sslip.io 198-18-0-4.default.pod"),
        ("10.1.2.3.acme.com ip-10-1-2-3.acme.com", "198.18.0.3.domain1.example ip-198-18-0-3.domain1.example"),
        ("lookup 3.2.1.10.in-addr.arpa: 2.1.10.in-addr.arpa", "lookup 3.0.18.198.in-addr.arpa: 0.18.198.in-addr.arpa"),
        ("etcd_10_1_2_3 3-2-1-10 is 10.1.2.3", "etcd_198_18_0_3 3-0-18-198 is 198.18.0.3"),
        ("addr10.1.2.3 10.1.2.3.2379 ::ffff:10.1.2.3", "addr198.18.0.3 198.18.0.3.2379 ::ffff:198.18.0.3"),
        (r"%2f10%2E1%2E2%2E3%3a80 ^10\.1\.2\.3$", r"%2f198%2E18%2E0%2E3%3a80 ^198\.18\.0\.3$"),
        ("0a010203.nip.io 0302010A:0050 10.1.2.3", "domain1.nip.io 030012C6:0050 198.18.0.3"),
        ("%5Bfd00%3A7%3A%3A5%5D fd00-7--5 ip_fd00:7::5", "%5B2001%3Adb8%3A%3A1%5D 2001-db8--1 ip_2001:db8::1"),
        (ip_address("fd00:7::5").reverse_pointer, ip_address("2001:db8::1").reverse_pointer),
        ('node "w1x" %252Fw1x%2fw1x', 'node "host2" %252Fhost2%2fhost2'),
        ('node "rack1" etcdrack1 rack1Ready rack12', 'node "host2" etcdhost2 host2Ready rack12'),
        ('node "alpha" alphamaster alpha2 v1alpha1', 'node "host2" host2master host2-2 v1alpha1'),
        (r'node "big-iron" BIG_IRON dev-big\x2diron.mount', 'node "host2" host2 dev-host2.mount'),
        (
            "db7.acme.com acme-com-tls db7-payroll.acme.com",
            "host1.domain1.example domain1.example-tls domain2.domain1.example",
        ),
    ],
)
def test_what_is_replaced(text, expected):
    assert anonymized(text, ["db7"]) == expected


@pytest.mark.parametrize(
    "text",
    [
        "127.0.0.1:10248 0.0.0.0 [::1]:2379 169.254.25.10 255.255.255.0 10.233.0.1:443 localhost",
        "registry.k8s.io/pause:3.10 https://github.com/etcd-io quay.io kubernetes.default.svc.cluster.local",
        "kubelet.go:123] etcd.service main.yml install.sh io.containerd.transfer.v1.local net.ipv4.ip_forward",
        "2025-06-15T15:06:40.123+05:30 10:11:12 v1.31.0 5.15.0-91-generic 0:00:01.234 10-20-30-40",
        "pause@sha256:ab12 etcd@1.service root@localhost /home/ubuntu std::vector",
        "v1.2.3.4 3.5.16.1rc1 c0ffee12 2025-06-15-10-11 ab12cd34-0000-4000-8000-0123456789ab",
        "etcd.service on etcd and k8s-master",
    ],
)
def test_what_a_diagnosis_needs_is_kept(text):
    assert anonymized(text, ["etcd", "k8s-master"]) == text


@given(st.lists(st.sampled_from(["n1", "b1", "f1", "10.1.2.3", "a.com", "fd::1", *'\\"\n\t\b\f .:-_1é'])).map("".join))
def test_json_stays_valid_and_lines_stay_put(text):
    hosts = ["n1", "b1", "f1"]
    assert isinstance(json.loads(anonymized(json.dumps(text), hosts)), str)
    nameless = text.replace("1", "x").replace("com", "").replace("::", "x")
    assert anonymized(nameless, hosts) == nameless
    assert anonymized(text, hosts).count("\n") == text.count("\n")
