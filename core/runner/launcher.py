#!/usr/bin/env python3
# Written by "smcp install": an SMCP server starts only Python files.
import os
import subprocess
import sys

command = ["@BINARY@"] + sys.argv[1:]
if command[1:2] == ["run"]:
    # The server sends all of args as one word, which --subcommand splits.
    command[2::2] = ["--subcommand" if flag == "--args" else flag for flag in command[2::2]]
    command.insert(2, "--json")
if os.name == "nt":
    sys.exit(subprocess.call(command))
os.execv(command[0], command)
