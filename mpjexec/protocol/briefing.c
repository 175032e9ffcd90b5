/* Invariant: a complete briefing has a program for each of the host's ranks. */
#include "briefing.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    START_BOUND = 1,
    START_TRACED = 2,
};

static void send_text(struct pipe *pipe, enum frame_kind kind, const char *text)
{
    pipe_write_frame(pipe, (struct frame){.kind = kind, .data = text, .length = strlen(text) + 1});
}

static void send_program(struct pipe *pipe, const struct program *program)
{
    struct bytes words = {0};

    for (char **word = program->command; *word; word++)
        bytes_append(&words, *word, strlen(*word) + 1);
    pipe_write_frame(pipe, (struct frame){FRAME_PROGRAM, program->first_rank, program->ranks,
                                          words.data, words.length});
    bytes_free(&words);
}

static void send_surroundings(struct pipe *pipe, char *const *exports)
{
    char *directory = get_current_dir_name();

    if (!directory)
        die(STATUS_FAILED, "cannot name the working directory: %s", strerror(errno));
    send_text(pipe, FRAME_DIRECTORY, directory);
    free(directory);
    for (char **variable = environ; *variable; variable++)
        if (strncmp(*variable, "MPJ_", strlen("MPJ_")) == 0 && strchr(*variable, '='))
            send_text(pipe, FRAME_VARIABLE, *variable);
    for (; *exports; exports++)
        send_text(pipe, FRAME_VARIABLE, *exports);
}

void briefing_send(struct pipe *pipe, const struct placement *placement, char *const *exports)
{
    const struct program *program = placement->programs;

    send_surroundings(pipe, exports);
    for (int rank = placement->first_rank; placement_has(placement, rank);
         rank = program->first_rank + program->ranks) {
        program = program_of(program, rank);
        send_program(pipe, program);
    }
    pipe_write_frame(pipe, (struct frame){.kind = FRAME_SHARE,
                                          .rank = placement->first_rank,
                                          .value = placement->ranks});
    pipe_write_frame(pipe, (struct frame){.kind = FRAME_START,
                                          .rank = placement->job_size,
                                          .value = (placement->bind_to_cores ? START_BOUND : 0) |
                                                   (placement->traced ? START_TRACED : 0)});
}

static void enter_directory(const char *path)
{
    if (chdir(path) != 0)
        die(STATUS_FAILED, "cannot enter the working directory %s: %s", path, strerror(errno));
    must(setenv("PWD", path, 1), "set a variable");
}

static void add_program(struct briefing *briefing, const struct frame *frame)
{
    char *words = memcpy(allocate(frame->length, 1), frame->data, frame->length);
    struct program program = {.first_rank = frame->rank, .ranks = frame->value};
    size_t count = 0;

    for (size_t i = 0; i < frame->length; i++)
        count += words[i] == '\0';
    program.command = allocate(count + 1, sizeof *program.command);
    for (size_t i = 0; i < count; i++, words += strlen(words) + 1)
        program.command[i] = words;
    bytes_append(&briefing->programs, (const char *)&program, sizeof program);
}

static bool complete(struct briefing *briefing, const struct frame *frame)
{
    struct placement *placement = &briefing->placement;
    size_t count = BYTES_COUNT(&briefing->programs, struct program);

    placement->programs = BYTES_ARRAY(&briefing->programs, struct program);
    placement->job_size = frame->rank;
    placement->bind_to_cores = frame->value & START_BOUND;
    placement->traced = frame->value & START_TRACED;
    if (count == 0 || placement->ranks == 0)
        return false;

    const struct program *last = &placement->programs[count - 1];
    briefing->complete = last->first_rank + last->ranks >= placement->first_rank + placement->ranks;
    return briefing->complete;
}

bool briefing_take(struct briefing *briefing, const struct frame *frame)
{
    bool has_text = frame->length > 0 && frame->data[frame->length - 1] == '\0';

    if (frame->rank > MAX_RANKS || frame->value > MAX_RANKS)
        return false;
    if (frame->kind == FRAME_DIRECTORY && has_text) {
        enter_directory(frame->data);
    } else if (frame->kind == FRAME_VARIABLE && has_text && strchr(frame->data, '=')) {
        set_variable(frame->data);
    } else if (frame->kind == FRAME_PROGRAM && has_text) {
        add_program(briefing, frame);
    } else if (frame->kind == FRAME_SHARE) {
        briefing->placement.first_rank = frame->rank;
        briefing->placement.ranks = frame->value;
    } else {
        return frame->kind == FRAME_START && complete(briefing, frame);
    }
    return true;
}
