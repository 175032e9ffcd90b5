# Compares the public headers, which come first, with the pages that follow them.
#
# reference.md must have every name that the headers declare, where PREFIX_* stands for a family of
# constants, and must give each function with the header's parameter names. No page may use a name
# that is neither in a header nor in settings.md.

BEGIN {
    NAME = "(mpj|mpjbuf|mpjdev|MPJ|MPJBUF|MPJDEV)_[A-Za-z0-9_]+"
    settings["MPJ_HOME"] # MPJ Express's
}

function complain(text) {
    print text
    faulty = 1
}

function without_comments(text,    kept, start) {
    while ((start = index(text, "/*"))) {
        kept = kept substr(text, 1, start - 1)
        text = substr(text, start)
        text = substr(text, index(text, "*/") + 2)
    }
    return kept text
}

# "a, b" from "const int *a, void (*b)(void *context)".
function parameter_names(list,    count, parts, i, names) {
    gsub(/\)\([^)]*\)/, "", list)
    count = split(list, parts, ",")
    for (i = 1; i <= count; i++) {
        sub(/.*[ *]/, "", parts[i])
        names = names (i > 1 ? ", " : "") parts[i]
    }
    return names == "void" ? "" : names
}

function learn_functions(code,    count, statements, i, name, list) {
    gsub(/#define[^\n]*|__attribute__\(\([^;\n]*\)\)/, "", code)
    gsub(/\n/, " ", code)
    count = split(code, statements, /[;{]/)
    for (i = 1; i <= count; i++)
        if (statements[i] ~ /MPJ_API/ && match(statements[i], NAME "\\(")) {
            name = substr(statements[i], RSTART, RLENGTH - 1)
            list = substr(statements[i], RSTART + RLENGTH)
            sub(/\) *$/, "", list)
            signatures[name "(" parameter_names(list) ")"]
        }
}

function learn_names(code) {
    gsub("struct " NAME "|" NAME "##", "", code)
    for (; match(code, NAME); code = substr(code, RSTART + RLENGTH))
        if (!(substr(code, RSTART, RLENGTH) in private))
            declared[substr(code, RSTART, RLENGTH)]
}

function note_mentions(text,    name) {
    for (; match(text, NAME "(\\*|\\.h)?"); text = substr(text, RSTART + RLENGTH)) {
        name = substr(text, RSTART, RLENGTH)
        if (FILENAME ~ /settings\.md$/)
            settings[name]
        else if (name !~ /\.h$/)
            mentioned[name] = FILENAME ":" FNR
        if (FILENAME ~ /reference\.md$/)
            listed[name]
    }
}

function covers(entry, name) {
    return entry == name || (entry ~ /^[A-Z_]+\*$/ && index(name, substr(entry, 1, length(entry) - 1)) == 1)
}

function is_listed(name,    entry) {
    for (entry in listed)
        if (covers(entry, name))
            return 1
}

function is_declared(entry,    name) {
    for (name in declared)
        if (covers(entry, name))
            return 1
}

# Whether the signature follows from a blocking one: an i before the name, and a request at the end.
function is_nonblocking_twin(signature) {
    return sub(/^mpjdev_i/, "mpjdev_", signature) && sub(/, request\)$/, "", signature) &&
           ((signature ")") in signatures || (signature ", status)") in signatures)
}

FILENAME ~ /\.h$/ {
    if ($1 == "#ifndef" || $1 == "#undef")
        private[$2]
    if ($1 != "#include")
        headers = headers $0 "\n"
    next
}
FILENAME ~ /reference\.md$/ { reference = reference $0 "\n" }
{ note_mentions($0) }

END {
    headers = without_comments(headers)
    learn_names(headers)
    learn_functions(headers)
    for (name in declared)
        if (!is_listed(name))
            complain("docs/reference.md lacks " name)
    for (signature in signatures)
        if (!index(reference, "`" signature "`") && !is_nonblocking_twin(signature))
            complain("docs/reference.md lacks " signature)
    for (name in mentioned)
        if (!(name in settings) && !is_declared(name))
            complain(mentioned[name] ": there is no " name)
    exit faulty
}
