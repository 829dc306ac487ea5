package io.joinpilot.decide;

import io.joinpilot.join.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One way to make a join a map join: stream one input and hash all the others. */
public final class MapJoinOption {
  final int streamed;
  private final Join join;

  public MapJoinOption(Join join, int streamed) {
    this.join = join;
    this.streamed = streamed;
  }

  static List<MapJoinOption> all(Join join) {
    return IntStream.range(0, join.inputs().size())
        .mapToObj(streamed -> new MapJoinOption(join, streamed))
        .collect(Collectors.toList());
  }

  Candidate streamedInput() {
    return join.inputs().get(streamed);
  }

  public List<Candidate> hashedInputs() {
    List<Candidate> hashed = new ArrayList<>(join.inputs());
    hashed.remove(streamed);
    return hashed;
  }

  List<Integer> hashedPositions() {
    return IntStream.range(0, join.inputs().size())
        .filter(position -> position != streamed)
        .boxed()
        .collect(Collectors.toList());
  }

  Optional<String> whyIllegal(long budget) {
    Optional<String> why = join.whyNotStreamed(streamed);
    for (Candidate hashed : hashedInputs()) {
      why = why.isPresent() ? why : hashed.whyNotHashed();
    }
    return why.isPresent() ? why : join.whyNoBackup().filter(reason -> !surelyFits(budget));
  }

  boolean fits(long budget) {
    return streamedInput().load().bytes() + HashTableLoad.memory(hashedInputs()) <= budget;
  }

  /** Whether it fits even if every estimate of a filter or a join is wrong. */
  public boolean surelyFits(long budget) {
    return hashedInputs().stream().mapToDouble(Candidate::memoryCeiling).sum() <= budget;
  }

  /** The sizes, held against the budget. */
  String sizes(long budget) {
    String hashed =
        hashedInputs().stream().map(MapJoinOption::size).collect(Collectors.joining(" and "));
    double load = streamedInput().load().bytes();
    String beside =
        load == 0
            ? ""
            : ", beside "
                + (Double.isInfinite(load) ? "a table of unknown size" : Words.bytes((long) load))
                + " already hashed for these rows";
    return hashed
        + beside
        + (fits(budget) ? ", within" : ", which does not fit")
        + " the budget of "
        + Words.bytes(budget);
  }

  private static String size(Candidate input) {
    if (!input.memory().isPresent()) {
      return input.alias() + " is of unknown size";
    }
    return input.alias()
        + " is about "
        + Words.bytes(input.memory().getAsLong())
        + " hashed"
        + (input.size().isPresent()
            ? " (" + Words.bytes(input.size().getAsLong()) + " on disk)"
            : "");
  }
}
