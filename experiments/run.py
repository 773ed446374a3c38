"""`python -m experiments.run PLAN [DATASET...]`: run a plan from plans.yaml."""

import subprocess
import sys
from pathlib import Path

from ruamel.yaml import YAML

PARAMS = Path("params.yaml")


def main(name: str, *only: str) -> int:
    yaml = YAML()
    plan = yaml.load(Path(__file__).with_name("plans.yaml"))[name]
    print(f"{plan['about']}\nDownloads: {plan['downloads']}.\nTakes: {plan['takes']}.", flush=True)
    original, params = PARAMS.read_bytes(), yaml.load(PARAMS)
    failed = []
    try:
        for dataset in only or plan["runs"]:
            lists = {"datasets": [dataset], **plan["runs"][dataset]}
            params["run"] = {stage: lists.get(stage, []) for stage in params["run"]}
            yaml.dump(params, PARAMS)
            if subprocess.run(["dvc", "repro"]).returncode:
                failed.append(dataset)
    finally:
        PARAMS.write_bytes(original)
    if failed:
        print(f"Failed: {', '.join(failed)}. The messages above say why.", file=sys.stderr)
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
