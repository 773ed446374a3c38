"""Every way in, watched by strace in a network namespace that has only loopback."""

import re
import subprocess

import pytest
from helpers import downloaded, needs

from benchmarks.processes import environment

pytestmark = pytest.mark.slow
KEPT = ("PATH", "GIT_", "TAGSMITH_CACHE", "OMP_", "OPENBLAS_")
EVERYTHING = """
set -e
ip link set lo up
tagsmith inspect --images "$PHOTOS"
tagsmith init project --images "$PHOTOS" --words "hot-air balloon"
cd project && mkdir new && cp ../a.jpg new
dvc repro
tagsmith tag new --model models/images/best --xmp --output tags.csv
tagsmith search new boat --model models/images/best
tagsmith untag new
tagsmith export --model models/images/best --output tagger.onnx
tagsmith zero-shot --output words cactus "sailing boat"
tagsmith tag new --model words --top 1 > zero-shot.txt
tagsmith promote 1
tagsmith upgrade
python -c "import tagsmith; tagsmith.Project.open('.').train().tag(open('new/a.jpg', 'rb').read())"
tagsmith review --port 5002 --no-browser > review.txt &
tagsmith ui --port 5000 &
tagsmith serve --port 5001 &
ask="curl --silent --fail --retry 120 --retry-delay 1 --retry-all-errors --noproxy 127.0.0.1"
$ask 127.0.0.1:5000 > /dev/null
until grep -q token review.txt; do sleep 1; done
$ask --cookie-jar cookies "$(grep -o 'http.*' review.txt)" > /dev/null
for _ in $(seq 200); do
  $ask --cookie cookies '127.0.0.1:5002/find?q=dunes' > found.html
  if grep -q /photo/ found.html; then break; else sleep 1; fi
done
echo "{\\"inputs\\": {\\"image\\": [\\"$(base64 -w0 new/a.jpg)\\"]}}" > request.json
$ask 127.0.0.1:5001/invocations -H 'Content-Type: application/json' -d @request.json > served.json
"""


def test_nothing_connects_to_the_outside_or_leaves_a_device_id(tmp_path, scenes):
    """With the default preset, which this also trains, tags, exports and serves."""
    from huggingface_hub.constants import HF_HUB_CACHE

    from tagsmith.datasets.demo import scene
    from tagsmith.encoders.text import embed_words

    downloaded("dinov2-small"), downloaded("siglip2-base"), needs("ip"), needs("curl")
    embed_words(["the tokenizer is downloaded"])
    alone = [needs("unshare"), "--map-root-user", "--net", "--pid", "--fork", "--mount-proc"]
    if subprocess.run([*alone, "true"]).returncode:
        pytest.skip("this user may not make namespaces")
    (home := tmp_path / "home").mkdir()
    scene(next(n for n in range(99, 999) if "cactus" in scene(n)[1]))[0].save(tmp_path / "a.jpg")
    # Nothing of this process's: libraries keep quiet when they see that they are being tested.
    variables = {key: value for key, value in environment().items() if key.startswith(KEPT)}
    variables |= {"HOME": str(home), "HF_HUB_CACHE": HF_HUB_CACHE, "PHOTOS": str(scenes)}
    watch = [
        needs("strace"),
        "-f",
        "--seccomp-bpf",
        "-o",
        "calls",
        "-e",
        "connect,sendto,sendmsg,sendmmsg",
    ]
    result = subprocess.run(
        [*watch, *alone, "bash", "-c", EVERYTHING],
        cwd=tmp_path,
        env=variables,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr[-3000:]
    assert '"tags"' in (tmp_path / "project/served.json").read_text()
    assert "/photo/" in (tmp_path / "project/found.html").read_text()
    assert "cactus" in (tmp_path / "project/zero-shot.txt").read_text()

    calls = (tmp_path / "calls").read_text()
    addresses = set(re.findall(r'inet_(?:addr\(|pton\(AF_INET6, )"([^"]+)"', calls))
    assert {"127.0.0.1"} <= addresses <= {"127.0.0.1", "::1"}
    assert "htons(53)" not in calls  # nor is any name looked up
    left = {path.relative_to(home).parts[:2] for path in home.rglob("*") if path.is_file()}
    assert left <= {(".cache", "matplotlib"), (".cache", "tagsmith"), (".cache", "fontconfig")}
