# Fails unless each relative link of these Markdown pages leads to a file, and to a heading if it
# names one, and unless some page links to each of the others.

# A heading's name in a link, as GitHub makes it.
function anchor(heading) {
    sub(/^#+ +/, "", heading)
    gsub(/[^A-Za-z0-9 _-]/, "", heading)
    gsub(/ /, "-", heading)
    return tolower(heading)
}

# From the top of the project.
function resolve(target,    path) {
    if (target ~ /^#/)
        return FILENAME target
    path = FILENAME
    sub(/[^\/]*$/, "", path)
    path = path target
    sub(/^docs\/\.\.\//, "", path)
    return path
}

function complain(text) {
    print text
    faulty = 1
}

/^ *```/ { fenced = !fenced }
fenced { next }
/^#/ { headings[FILENAME "#" anchor($0)] }
{
    for (rest = $0; match(rest, /\]\([^)]*\)/); rest = substr(rest, after)) {
        target = substr(rest, RSTART + 2, RLENGTH - 3)
        after = RSTART + RLENGTH
        if (target !~ /^[a-z]+:/)
            links[resolve(target)] = FILENAME ":" FNR
    }
}

END {
    for (link in links) {
        file = link
        sub(/#.*/, "", file)
        reached[file]
        if (file ~ /'/ || system("test -e '" file "'") != 0)
            complain(links[link] ": there is no " file)
        else if (link ~ /\.md#/ && !(link in headings))
            complain(links[link] ": there is no heading " link)
    }
    for (i = 2; i < ARGC; i++)
        if (!(ARGV[i] in reached))
            complain("no page links to " ARGV[i])
    exit faulty
}
