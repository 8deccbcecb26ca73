"""Runs every benchmark in turn, and prints its tables. It needs the public data, and each script's peers."""

import subprocess
import sys
from pathlib import Path

RUNS = """places laser_paper landmarks_real landmarks_generated sonar_accuracy sonar_paper sonar_speed terrain
terrain_paper:states terrain_paper:bumps terrain_paper:grounds terrain_paper:husky rover_control som_speed
wall wall_simulated wall_paper shape_real shape_blocks shape_speed reading signal_speed speed:--huge
exported_c page fleet live live:--laser:place"""

if __name__ == "__main__":
    failed = []
    for name, *arguments in (run.split(":") for run in RUNS.split()):
        print("\n##", name, *arguments, flush=True)
        if subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py"), *arguments]).returncode:
            failed.append(name)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
