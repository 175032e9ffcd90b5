/* The one list of settings and counters. It holds no values, so that mpjexec can print it. */
#ifndef MPJDEV_SETTINGS_LIST_H
#define MPJDEV_SETTINGS_LIST_H

#include <mpjdev_variable.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define GIB ((size_t)1 << 30)

enum device_choice {
    DEVICE_AUTO,
    DEVICE_SHM,
    DEVICE_TCP
};

/* clang-format off */

/* X(field, NAME, kind, when it may be written, default, least, most, choices, description) */
#define SETTINGS(X) \
    X(device, DEVICE, CHOICE, BEFORE_INIT, DEVICE_AUTO, DEVICE_AUTO, DEVICE_TCP, device_words, \
      "The transport. auto is shared memory within a host and TCP between hosts.") \
    X(interface, INTERFACE, STRING, BEFORE_INIT, 0, 0, 15, NULL, \
      "The one network interface to use between hosts; empty for all.") \
    X(first_port, FIRST_PORT, INTEGER, BEFORE_INIT, 0, 0, 65535, NULL, \
      "The lowest TCP port to listen on. 0 is any port, or 1024 if MPJ_LAST_PORT is lowered.") \
    X(last_port, LAST_PORT, INTEGER, BEFORE_INIT, 65535, 1, 65535, NULL, \
      "The highest TCP port to listen on.") \
    X(init_timeout, INIT_TIMEOUT, INTEGER, BEFORE_INIT, 300, 1, 1000000, NULL, \
      "Seconds to wait for the launcher, and so for the other ranks to start.") \
    X(connect_timeout, CONNECT_TIMEOUT, INTEGER, BEFORE_INIT, 30, 1, 1000000, NULL, \
      "Seconds to keep trying to connect to a peer.") \
    X(silence_timeout, SILENCE_TIMEOUT, INTEGER, BEFORE_INIT, 30, 2, 100000, NULL, \
      "Seconds for which another host's kernel may answer nothing before its ranks count as dead. " \
      "Give every rank the same.") \
    X(spin_us, SPIN_US, INTEGER, ANY_TIME, 500, 0, 60000000, NULL, \
      "Microseconds that a wait spins before it sleeps.") \
    X(direct_copy, DIRECT_COPY, BOOL, ANY_TIME, 1, 0, 1, NULL, \
      "Whether large arrays may be copied straight between the processes of a host.") \
    X(unexpected_cap, UNEXPECTED_CAP, SIZE, BEFORE_INIT, 256 * MIB, 0, 1024 * GIB, NULL, \
      "A rank's memory for messages that no receive has asked for. Give every rank the same.") \
    X(eager_limit, EAGER_LIMIT, SIZE, BEFORE_INIT, 4 * MIB, 0, GIB, NULL, \
      "The largest message sent before its receive is known. Shared memory stops at 256K.") \
    X(ring_slots, RING_SLOTS, INTEGER, BEFORE_INIT, 256, 4, 65536, NULL, \
      "Frames in each shared-memory ring; a power of two.") \
    X(loan_pool, LOAN_POOL, SIZE, BEFORE_INIT, 16 * GIB, 0, 16 * GIB, NULL, \
      "A rank's address space for lendable buffers; beyond it, sends copy. A job of n ranks " \
      "gives each at most 32G / n, or 1G if that is more.") \
    X(trace_bytes, TRACE_BYTES, SIZE, BEFORE_INIT, 8 * MIB, 4 * KIB, 16 * GIB, NULL, \
      "A rank's memory for mpjexec --trace, which keeps the latest records, at 32 bytes each.")

#define BY_PATH(X, way, Way, path, how) \
    X(way##_##path##_messages, INTEGER, TOTAL, "Messages " Way " " how ".") \
    X(way##_##path##_bytes, SIZE, TOTAL, "Bytes " Way " " how ".")

#define BY_EACH_PATH(X, way, Way) \
    BY_PATH(X, way, Way, short, "in one frame") \
    BY_PATH(X, way, Way, eager, "in pieces, before the receive was known") \
    BY_PATH(X, way, Way, announced, "by announcement, to move once a receive is known") \
    BY_PATH(X, way, Way, lent, "as a loan, which the sender does not copy")

/* X(name, kind, what it counts, description) */
#define COUNTERS(X) \
    BY_EACH_PATH(X, sent, "sent") \
    BY_EACH_PATH(X, received, "received") \
    X(received_in_place_bytes, SIZE, TOTAL, "Lent bytes that the receiver did not copy either.") \
    X(received_direct_bytes, SIZE, TOTAL, "Announced bytes that were copied only once, straight " \
      "from the sender's memory.") \
    X(received_early_messages, INTEGER, TOTAL, "Messages that arrived before their receive.") \
    X(sleeps, INTEGER, TOTAL, "Times that a waiting call stopped spinning and slept.") \
    X(posted_receives, INTEGER, LEVEL, "Receives that wait for a message.") \
    X(pending_sends, INTEGER, LEVEL, "Sends that have not ended.") \
    X(unexpected_messages, INTEGER, LEVEL, "Messages that wait for a receive.") \
    X(unexpected_bytes, SIZE, LEVEL, "The bytes of those that this rank holds.") \
    X(loans_out, INTEGER, LEVEL, "Loans that have not come back.") \
    X(peers_by_memory, INTEGER, LEVEL, "Other ranks that are connected by shared memory.") \
    X(peers_by_network, INTEGER, LEVEL, "Other ranks that are connected by TCP.")

/* clang-format on */

#define AS_INDEX(field, ...) INDEX_OF_##field,
enum {
    SETTINGS(AS_INDEX) SETTING_COUNT
};
#undef AS_INDEX

/* For any kind but a string. Reading the text gives the value back. */
void variable_format(const mpjdev_variable_t *variable, uint64_t value,
                     char text[MPJDEV_VARIABLE_TEXT]);

#endif
