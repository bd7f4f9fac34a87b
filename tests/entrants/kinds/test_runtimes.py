"""Programs in other languages start under the default grants, as they do in a shell."""

import shutil
import subprocess
import sys

import pytest

from tests.entrants.kinds.test_folders import PERL

JAVA = r"""
import java.io.*;
import java.util.regex.*;
public class Ju {
    public static void main(String[] arguments) throws Exception {
        java.util.UUID.randomUUID();
        File.createTempFile("own", null);
        if (arguments.length > 0) throw new RuntimeException("outer", new IOException("no weights"));
        BufferedReader lines = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = lines.readLine()) != null; ) System.out.println(Brain.answer(line));
    }
}
class Brain {
    static String answer(String line) {
        Matcher found = Pattern.compile("legal_moves.: .(\"[^\"]+\")").matcher(line);
        return found.find() ? "{\"move\": " + found.group(1) + "}" : "{}";
    }
}
"""
NODE = """#!/usr/bin/env node
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  console.log(JSON.stringify({ move: JSON.parse(line).view?.legal_moves[0] }));
});
"""
C = r"""
#include <stdio.h>
#include <string.h>
int main(void) {
    static char line[1 << 16];
    if (!fopen("weights", "r")) return 1;
    while (fgets(line, sizeof line, stdin)) {
        char *moves = strstr(line, "\"legal_moves\": [\"");
        moves ? printf("{\"move\": \"%s\"}\n", strtok(moves + 17, "\"")) : puts("{}");
        fflush(stdout);
    }
}
"""
PYTHON = """
import json, sys
for line in sys.stdin:
    print(json.dumps({"move": (json.loads(line).get("view", {}).get("legal_moves") or [0])[0]}), flush=True)
"""


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"there is no {program}")


def shell(organiser, line):
    subprocess.run(line, shell=True, cwd=organiser.folder, check=True)


def named(*commands):
    return [{"name": str(number), "command": command} for number, command in enumerate(commands)]


def each_against_random(organiser, bots, **keys):
    return organiser.faults(*bots, format="gauntlet", challengers="random", **keys)


@needs("javac")
@pytest.mark.long
def test_java_starts_in_every_way_in_little_memory_on_a_large_machine_and_tells_its_cause(organiser):
    organiser.files({"Ju.java": JAVA})
    shell(organiser, "javac -d classes Ju.java && cp classes/* . && jar cfe bot.jar Ju -C classes .")
    ways = [
        "java -jar bot.jar",
        "java -cp none:classes Ju",
        "java Ju",
        "java Ju.java",
        "java -XX:MaxRAM=512g -jar bot.jar",
    ]
    assert each_against_random(organiser, [*named(*ways), "bot.jar"], limits={"memory_mb": 256}) == []
    organiser.arena("run", "results/league/tournament.toml", "--name", "again", "--dry-run")
    assert "PASSED" in organiser.check("java -Dname=a:b=c -jar bot.jar")
    organiser.faults(*named("java -jar bot.jar fail"), stem="failing")
    assert "will forfeit: Caused by: java.io.IOException: no weights" in organiser.ran.stderr


@needs("node")
def test_node_starts_and_tells_its_cause(organiser):
    organiser.files(
        {"bot.js": NODE, "broken.js": "require('./absent')", "app/bot.toml": 'command = "node main.js"'}
    )
    organiser.files({"app/main.js": "require('brain')", "app/node_modules/brain/index.js": NODE})
    assert each_against_random(organiser, [*named("node bot.js"), "bot.js", "app"], limits={"memory_mb": 256}) == []
    organiser.faults("broken.js", stem="failing")
    assert "will forfeit: Error: Cannot find module './absent'" in organiser.ran.stderr


@needs("npm")
def test_npm_starts_a_bot(organiser):
    package = '{"scripts": {"start": "node main.js"}}'
    organiser.files({"app/bot.toml": 'command = "npm start --silent"', "app/package.json": package})
    organiser.files({"app/main.js": NODE})
    assert organiser.faults("app") == []


def test_a_program_that_fails_in_silence_is_reported_of_the_grant(organiser):
    organiser.files({"quiet/bot.toml": 'command = "sh main.sh"', "secret": ""})
    organiser.files({"quiet/main.sh": f"cat {organiser.folder}/secret 2>&- || exit 13"})
    assert "--read PATH" in organiser.arena("check", "quiet", status=1).stdout


def test_a_compiled_program_reads_its_files_even_from_a_zip_that_lost_its_mode(organiser):
    organiser.files({"c/bot.c": C, "c/weights": "", "c/bot.toml": 'command = "./bot"'})
    shell(organiser, "cc -o c/bot c/bot.c && chmod -x c/bot")
    shutil.make_archive(organiser.folder / "c", "zip", organiser.folder / "c")
    assert organiser.faults("c.zip") == []


def test_relative_paths_start_from_the_commands_folder_and_the_resolved_file_keeps_that(organiser):
    organiser.files({"in/bot.pl": PERL, "in/lib/Brain.pm": "1;", "shared/Brain.pm": "1;"})
    bots = [
        {**bot, "folder": "in"} for bot in named("perl -I lib -MBrain bot.pl", "perl -I../shared -MBrain bot.pl")
    ]
    assert organiser.faults(*bots) == []
    organiser.arena("run", "results/league/tournament.toml", "--name", "again")
    assert organiser.export("again") == organiser.export()


def test_a_command_is_not_granted_the_folder_that_holds_its_rivals(organiser):
    organiser.files({"bot.pl": PERL, "Rival.pm": "1;"})
    assert "Can't locate Rival.pm" in organiser.faults(*named("perl -I . -MRival bot.pl"))[0]


def test_a_folder_that_a_command_names_opens_no_stored_league(organiser):
    organiser.faults("greedy", stem="earlier")
    organiser.files({"bot.pl": f'open(F, "$ARGV[0]/league.sqlite") or die "closed";\n{PERL}'})
    assert "closed" in organiser.faults(*named("perl bot.pl results/earlier"))[0]


def test_an_interpreter_is_found_on_the_organisers_path_even_behind_a_shim(organiser):
    root = organiser.folder / ".pyenv"
    shell(organiser, f"{sys.executable} -m venv --without-pip {root}/own")
    (site,) = root.glob("own/lib/*/site-packages")
    organiser.files(
        {
            f"{site}/only_here.py": "",
            ".pyenv/shims/python3": "#!/bin/false",
            ".pyenv/bin/pyenv": f"#!/bin/sh\necho {root}/own/bin/$2",
        }
    )
    source = f"import only_here\n{PYTHON}"
    organiser.files(
        {"by-env": f"#!/usr/bin/env python3\n{source}", "by-path": f"#!{root}/own/bin/python\n{source}"}
    )
    organiser.files(
        {
            "wrapped/bot.toml": 'command = "./run.sh"',
            "wrapped/run.sh": "#!/bin/sh\nexec python3 bot.py",
            "wrapped/bot.py": source,
        }
    )
    organiser.env["PATH"] = f"{root}/shims:{organiser.env['PATH']}"
    assert each_against_random(organiser, ["by-env", "by-path", "wrapped", *named("python3 by-env")]) == []
