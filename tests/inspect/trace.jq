# Reads a trace as a viewer does.

def events(phase): [.traceEvents[] | select(.ph == phase)];
def names(kind): [events("M")[] | select(.name == kind) | .args.name];
def calls(rank): [events("X")[] | select(.pid == rank + 1)];

# Each arrow that has both its ends, in order of time, with the innermost slices around them.
def arrows:
  events("X") as $slices
  | def bound: . as $flow
      | [$slices[] | select(.tid == $flow.tid and .ts < $flow.ts and $flow.ts < .ts + .dur)]
      | min_by(.dur);
  events("s") + events("f") | group_by(.id) | map(select(map(.ph) == ["s", "f"]))
  | sort_by(.[0].ts) | map({from: (.[0] | bound), to: (.[1] | bound), takes: (.[1].ts - .[0].ts)});

def slices_overlap:
  events("X") | group_by(.tid) | map(sort_by(.ts) | . as $all | range(1; length)
    | $all[. - 1].ts + $all[. - 1].dur > $all[.].ts) | any;

# The microseconds that an arrow takes at least. Clocks are compared only where no device is set,
# which is between hosts, and a busy machine can make even the quickest round trip slow.
def earliest: if env.MPJ_DEVICE then 0 else -20000 end;
