/* Rank 0 is a libuv server. It reads a line from each client, has a worker rank put it in capitals,
 * and writes that back. Its one thread never blocks: the library is one more descriptor in its
 * loop. The line "quit" ends the job, once the other clients are served.
 *
 *     cc Server.c -o Server $(pkg-config --cflags --libs mpjdev libuv)
 *     mpjexec -n 3 ./Server
 *     echo hello | nc 127.0.0.1 PORT      (in another terminal; the server prints its port)
 */
#include <ctype.h>
#include <mpjdev.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

enum {
    SERVER = 0,
    LINE_TAG = 0,
    STOP_TAG = 1,
    LINE_SIZE = 1024
};

struct client {
    uv_tcp_t socket; /* first, so that a pointer to it is one to the client */
    uv_write_t write;
    size_t length;
    char line[LINE_SIZE + 1], answer[LINE_SIZE];
};

static uv_tcp_t listener;
static uv_poll_t messages;
static int client_count;

static void check(int result)
{
    if (result != MPJ_OK) {
        fprintf(stderr, "Server: %s\n", mpj_last_error());
        exit(EXIT_FAILURE);
    }
}

static void check_uv(int result)
{
    if (result < 0) {
        fprintf(stderr, "Server: %s\n", uv_strerror(result));
        exit(EXIT_FAILURE);
    }
}

static void on_closed(uv_handle_t *client)
{
    free(client);
    if (--client_count == 0 && uv_is_closing((uv_handle_t *)&listener))
        uv_close((uv_handle_t *)&messages, NULL); /* the loop's last handle */
}

static void on_written(uv_write_t *write, int result)
{
    (void)result; /* a client that has left needs no answer */
    uv_close((uv_handle_t *)write->handle, on_closed);
}

static void reply(struct client *client, const char *text, size_t length)
{
    uv_buf_t parts[] = {{.base = (char *)text, .len = length}, {.base = "\n", .len = 1}};

    check_uv(uv_write(&client->write, (uv_stream_t *)client, parts, 2, on_written));
}

static void on_answer(const mpjdev_status_t *status, void *context)
{
    struct client *client = context;

    check(status->error);
    reply(client, client->answer, status->count);
}

/* A worker answers in the order in which it was asked, so each receive gets its own answer. */
static void ask_a_worker(struct client *client)
{
    static int worker;
    mpjdev_request_t request;

    worker = worker % (mpjdev_size(MPJDEV_WORLD) - 1) + 1;
    check(mpjdev_isend_array(MPJDEV_WORLD, client->line, strlen(client->line), MPJBUF_BYTE, worker,
                             LINE_TAG, &request));
    check(mpjdev_request_free(&request)); /* the answer will show that it is over */
    check(mpjdev_irecv_array(MPJDEV_WORLD, client->answer, LINE_SIZE, MPJBUF_BYTE, worker, LINE_TAG,
                             &request));
    check(mpjdev_on_done(&request, on_answer, client));
}

static void on_messages(uv_poll_t *watcher, int result, int events)
{
    (void)watcher, (void)events;
    check_uv(result);
    check(mpjdev_poll()); /* calls on_answer */
}

static void offer_room(uv_handle_t *socket, size_t wanted, uv_buf_t *room)
{
    struct client *client = (struct client *)socket;

    (void)wanted;
    *room = (uv_buf_t){.base = client->line + client->length, .len = LINE_SIZE - client->length};
}

static void on_read(uv_stream_t *socket, ssize_t count, const uv_buf_t *room)
{
    static const char too_long[] = "the line is too long";
    struct client *client = (struct client *)socket;

    if (count >= 0) {
        client->length += (size_t)count;
        if (!memchr(room->base, '\n', (size_t)count))
            return;
    }
    uv_read_stop(socket);
    client->line[strcspn(client->line, "\r\n")] = '\0';
    if (strcmp(client->line, "quit") == 0 && !uv_is_closing((uv_handle_t *)&listener))
        uv_close((uv_handle_t *)&listener, NULL);

    if (count == UV_ENOBUFS)
        reply(client, too_long, strlen(too_long));
    else if (count < 0 && count != UV_EOF)
        uv_close((uv_handle_t *)socket, on_closed);
    else
        ask_a_worker(client);
}

static void on_connection(uv_stream_t *server, int result)
{
    struct client *client = calloc(1, sizeof *client);

    check_uv(client ? result : UV_ENOMEM);
    client_count++;
    check_uv(uv_tcp_init(server->loop, &client->socket));
    check_uv(uv_accept(server, (uv_stream_t *)client));
    check_uv(uv_read_start((uv_stream_t *)client, offer_room, on_read));
}

static void listen_on_a_free_port(uv_loop_t *loop)
{
    struct sockaddr_in address;

    check_uv(uv_ip4_addr("127.0.0.1", 0, &address));
    check_uv(uv_tcp_init(loop, &listener));
    check_uv(uv_tcp_bind(&listener, (struct sockaddr *)&address, 0));
    check_uv(uv_listen((uv_stream_t *)&listener, SOMAXCONN, on_connection));
    check_uv(uv_tcp_getsockname(&listener, (struct sockaddr *)&address, &(int){sizeof address}));
    printf("Send a line, or quit: echo hello | nc 127.0.0.1 %d\n", ntohs(address.sin_port));
    fflush(stdout);
}

static void serve(uv_loop_t *loop)
{
    int descriptor;

    signal(SIGPIPE, SIG_IGN); /* a client may leave before its answer */
    check(mpjdev_descriptor(&descriptor));
    check_uv(uv_poll_init(loop, &messages, descriptor));
    check_uv(uv_poll_start(&messages, UV_READABLE, on_messages));
    listen_on_a_free_port(loop);
    uv_run(loop, UV_RUN_DEFAULT);
    check_uv(uv_loop_close(loop));

    for (int worker = 1; worker < mpjdev_size(MPJDEV_WORLD); worker++)
        check(mpjdev_send_array(MPJDEV_WORLD, NULL, 0, MPJBUF_BYTE, worker, STOP_TAG));
}

static void work(void)
{
    unsigned char line[LINE_SIZE];
    mpjdev_status_t status;

    for (;;) {
        check(mpjdev_recv_array(MPJDEV_WORLD, line, LINE_SIZE, MPJBUF_BYTE, SERVER, MPJDEV_ANY_TAG,
                                &status));
        if (status.tag == STOP_TAG)
            return;
        for (size_t i = 0; i < status.count; i++)
            line[i] = (unsigned char)toupper(line[i]);
        check(mpjdev_send_array(MPJDEV_WORLD, line, status.count, MPJBUF_BYTE, SERVER, LINE_TAG));
    }
}

int main(void)
{
    check(mpjdev_init());
    if (mpjdev_size(MPJDEV_WORLD) < 2)
        printf("Server needs two ranks or more. Start it with: mpjexec -n 3 ./Server\n");
    else if (mpjdev_id(MPJDEV_WORLD) == SERVER)
        serve(uv_default_loop());
    else
        work();
    check(mpjdev_finish());
    return EXIT_SUCCESS;
}
