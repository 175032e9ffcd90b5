# Writes the C of Markdown pages into the folder $work, named by page and line.
#
# A block fenced as `c` that has a main is a program. The `console` blocks from there to the next
# heading or program are its session, and the first NAME.c in that is its file. The two get a folder.
# Any other `c` block is a fragment, and becomes the body of a function. One that cannot stand alone
# is fenced as `c excerpt`, and is left out.

function write(path, text) {
    printf "%s", text >path
    close(path)
}

function end_program(    folder) {
    if (program == "")
        return
    folder = ENVIRON["work"] "/" program_place
    if (match(session, /[A-Za-z0-9_]+\.c /)) {
        system("mkdir \"$work/" program_place "\"")
        write(folder "/" substr(session, RSTART, RLENGTH - 1), program)
        write(folder "/session", session)
    } else {
        print program_place ": no console block after this program builds it"
        faulty = 1
    }
    program = session = ""
}

function end_block(    page, source) {
    page = FILENAME
    sub(/.*\//, "", page)
    source = "#line " start + 1 " \"" FILENAME "\"\n" block
    if (language == "c" && block ~ /int main\(/) {
        end_program()
        program = source
        program_place = page ":" start
    } else if (language == "c") {
        write(ENVIRON["work"] "/" page ":" start ".c",
              "#include <inttypes.h>\n#include <mpjdev.h>\n#include <stdio.h>\n" \
              "void fragment(void)\n{\n" source "}\n")
    } else if (language == "console" && program != "") {
        session = session block
    }
}

FNR == 1 { end_program() }
/^```/ && fenced { end_block(); fenced = 0; next }
/^```/ { fenced = 1; language = substr($0, 4); start = FNR; block = ""; next }
fenced { block = block $0 "\n"; next }
/^#/ { end_program() }
END { end_program(); exit faulty }
