/* Any bytes give hosts that are safe to pass to ssh and that read back the same, or else a line and
 * a printable reason. Line ends, letter case and a byte order mark change nothing. */
#include "fuzz.h"

#include <common.h>
#include <ctype.h>
#include <plan/hostfile.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check_machines(const struct machines *machines)
{
    int slots = 0;

    for (int i = 0; i < machines->count; i++) {
        const struct machine *machine = &machines->list[i];

        REQUIRE(*machine->name && *machine->name != '-');
        REQUIRE(strlen(machine->name) <= MAX_MACHINE_NAME);
        for (const char *character = machine->name; *character; character++)
            REQUIRE(isalnum((unsigned char)*character) || strchr("._-@:%", *character));
        for (int j = 0; j < i; j++)
            REQUIRE(strcasecmp(machine->name, machines->list[j].name) != 0);
        REQUIRE(machine->slots > 0);
        REQUIRE(!machine->most_ranks || machine->most_ranks >= machine->slots);
        slots += machine->slots;
    }
    REQUIRE(slots == machines->slots && slots <= MAX_RANKS);
}

static void check_error(const struct hostfile_error *error, size_t size)
{
    REQUIRE(error->line >= 1 && (size_t)error->line <= size && *error->reason);
    for (const char *character = error->reason; *character; character++)
        REQUIRE(isprint((unsigned char)*character));
}

/* As another editor might save them. */
static void check_read_back(const struct machines *machines)
{
    struct bytes text = {0};
    struct machines again = {0};

    bytes_append(&text, "\xef\xbb\xbf", 3);
    for (int i = 0; i < machines->count; i++) {
        const struct machine *machine = &machines->list[i];
        char line[2 * MAX_MACHINE_NAME];
        int length =
            snprintf(line, sizeof line, "[%s]\tSLOTS=%d %sMax_Slots=%d\r\n\r\n", machine->name,
                     machine->slots, machine->most_ranks ? "" : "#", machine->most_ranks);

        bytes_append(&text, line, (size_t)length);
    }
    REQUIRE(hostfile_parse(text.data, text.length, &again, &(struct hostfile_error){0}));
    REQUIRE(again.count == machines->count);
    for (int i = 0; i < again.count; i++) {
        const struct machine *a = &again.list[i], *b = &machines->list[i];

        REQUIRE(!strcmp(a->name, b->name) && a->slots == b->slots &&
                a->most_ranks == b->most_ranks);
    }
    machines_free(&again);
    bytes_free(&text);
}

static void check_outcome(bool is_read, struct machines *machines,
                          const struct hostfile_error *error, size_t size)
{
    check_machines(machines);
    if (is_read) {
        check_read_back(machines);
        REQUIRE(machines_deal(machines, machines->slots));
    } else {
        check_error(error, size);
    }
    for (int i = 0; is_read && i < machines->count; i++)
        REQUIRE(machines->list[i].ranks == machines->list[i].slots);
    machines_free(machines);
}

void try_input(const uint8_t *bytes, size_t size)
{
    struct machines machines = {0};
    struct hostfile_error error;
    char *list = text_of(bytes, size);

    check_outcome(hostfile_parse((const char *)bytes, size, &machines, &error), &machines, &error,
                  size);
    check_outcome(hostfile_parse_list(list, &machines, &error), &machines, &error, size);
    free(list);
}

void write_seeds(void)
{
    write_text_seed("node1 slots=4 max_slots=8 # a comment\nnode2:4\nNODE1\n");
    write_text_seed("\xef\xbb\xbfuser@node3\tcpu=2\r\n\r\n[fd00::4]:2\rfd00::5 max-slots=3");
    write_text_seed("a:2,b count=1048570,[::1]");
}
