package io.joinpilot.rules;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A list of globs, of which any one may match. */
public final class Globs {
  private static final int FEW = 16;

  private final List<Glob> globs;
  private final @Nullable GlobIndex<Glob> index;

  Globs(List<Glob> globs) {
    this.globs = globs;
    this.index = globs.size() > FEW ? indexOf(globs) : null;
  }

  private static GlobIndex<Glob> indexOf(List<Glob> globs) {
    GlobIndex<Glob> index = new GlobIndex<>();
    globs.forEach(glob -> index.add(glob, glob));
    return index;
  }

  /**
   * As a setting lists them; a bare name matches in any database. Throws IllegalArgumentException,
   * worded for the user, if an item cannot name a table.
   */
  public static Globs ofTables(String commaSeparated) {
    return new Globs(split(commaSeparated));
  }

  static List<Glob> split(String commaSeparated) {
    return Arrays.stream(commaSeparated.split(",", -1))
        .map(Spelling::tidy)
        .filter(item -> !item.isEmpty())
        .map(Glob::ofTable)
        .collect(Collectors.toList());
  }

  public boolean isEmpty() {
    return globs.isEmpty();
  }

  /** The globs that match none of these tables. */
  public List<String> unmatchedBy(List<String> tables) {
    return globs.stream()
        .filter(glob -> tables.stream().noneMatch(table -> glob.matches(Spelling.fold(table))))
        .map(Glob::toString)
        .collect(Collectors.toList());
  }

  List<Glob> list() {
    return globs;
  }

  public boolean matches(String name) {
    String folded = Spelling.fold(name);
    return any(folded, glob -> glob.matches(folded));
  }

  /** True only if every name that {@code narrower} matches is matched here too. */
  boolean cover(Globs narrower) {
    for (Glob other : narrower.globs) {
      if (!any(other.pattern(), glob -> glob.covers(other))) {
        return false;
      }
    }
    return true;
  }

  /** True only if no name matches both lists. */
  boolean exclude(Globs others) {
    // Wildcards are compared in pairs, which is not worth it between two long lists.
    return Math.min(globs.size(), others.globs.size()) <= FEW
        && others.globs.stream()
            .allMatch(
                other ->
                    other.isLiteral()
                        ? !matches(other.pattern())
                        : globs.stream().allMatch(other::excludes));
  }

  private boolean any(String name, Predicate<Glob> test) {
    List<Glob> candidates = globs;
    if (index != null) {
      candidates = new ArrayList<>();
      index.candidates(name, candidates::add);
    }
    for (Glob glob : candidates) {
      if (test.test(glob)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public String toString() {
    return globs.stream().map(Glob::toString).collect(Collectors.joining(" or "));
  }
}
