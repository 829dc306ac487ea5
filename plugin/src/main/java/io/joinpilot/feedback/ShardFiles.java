package io.joinpilot.feedback;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.joinpilot.log.LogStore;
import java.io.IOException;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The shards' files beside the log. No file is ever changed: a server writes what it has read and
 * what it knows to a new one, and then removes those that it has read. So two servers that write at
 * once lose nothing.
 */
final class ShardFiles {
  static final int NAME_DIGITS = 2;

  private static final Logger LOG = LoggerFactory.getLogger(ShardFiles.class);
  private static final String FOLDER = "_effects";

  /** Shows that there has been a store, once it is gone. */
  private static final String MARKER = "_effects.begun";

  /** Format 1 had one file for each shard, with run times alone. */
  private static final Pattern FILE = Pattern.compile("[0-9a-f]{2}(\\.[0-9a-f-]{36})?");

  /** Another server may replace a file between the listing and the reading. */
  private static final int MOST_LISTINGS = 5;

  private final AtomicReference<String> problem = new AtomicReference<>("");
  private final AtomicBoolean told = new AtomicBoolean();

  List<String> list(LogStore files) throws IOException {
    List<String> listed = files.list(FOLDER);
    // Listed again, as another server may have begun the store meanwhile.
    if (listed.isEmpty() && hasBegun(files) && files.list(FOLDER).isEmpty()) {
      note("is missing");
    }
    return listed.stream().filter(file -> FILE.matcher(file).matches()).collect(toList());
  }

  static Set<String> shardsOf(List<String> listed) {
    return listed.stream().map(file -> file.substring(0, NAME_DIGITS)).collect(toSet());
  }

  /** Returns the files that the shard now has all of. */
  Set<String> read(LogStore files, String name, RunShard shard, List<String> listed)
      throws IOException {
    Set<String> merged = new HashSet<>();
    Set<String> unreadable = new HashSet<>();
    boolean whole = mergeAll(files, ofShard(name, listed), shard, merged, unreadable);
    for (int listings = 1; !whole && listings < MOST_LISTINGS; listings++) {
      whole = mergeAll(files, ofShard(name, list(files)), shard, merged, unreadable);
    }
    if (whole && unreadable.isEmpty()) {
      shard.wasRead = true;
    }
    return merged;
  }

  /** Returns whether all that the shard held before the call is now in a file. */
  boolean write(LogStore files, String name, RunShard shard) {
    Set<String> merged;
    try {
      merged = read(files, name, shard, list(files));
      files.add(FOLDER + "/" + name + "." + UUID.randomUUID(), shard.lines());
    } catch (IOException e) {
      LOG.debug("JoinPilot cannot write past runs", e);
      note("cannot be written");
      return false;
    }
    for (String file : merged) {
      try {
        files.delete(FOLDER + "/" + file);
      } catch (IOException e) {
        LOG.debug("JoinPilot leaves {} to the user who wrote it", file, e);
      }
    }
    if (merged.isEmpty()) {
      mark(files);
    }
    return true;
  }

  void note(String what) {
    problem.compareAndSet(
        "",
        "the store of past runs, "
            + FOLDER
            + " in the log folder, "
            + what
            + "; plans are compared afresh");
  }

  Optional<String> takeProblem() {
    return Optional.ofNullable(problem.get())
        .filter(text -> !text.isEmpty() && !told.getAndSet(true));
  }

  private static void mark(LogStore files) {
    try {
      if (!hasBegun(files)) {
        files.add(MARKER, Collections.emptyList());
      }
    } catch (IOException e) {
      LOG.debug("JoinPilot leaves {} to a server that was quicker", MARKER, e);
    }
  }

  /** By its name, as it may be a file that only another user can read. */
  private static boolean hasBegun(LogStore files) throws IOException {
    return files.list(".").contains(MARKER);
  }

  private static List<String> ofShard(String name, List<String> listed) {
    return listed.stream().filter(file -> file.startsWith(name)).collect(toList());
  }

  /** Returns whether all of the shard's files were still there. */
  private boolean mergeAll(
      LogStore files,
      List<String> listed,
      RunShard shard,
      Set<String> merged,
      Set<String> unreadable) {
    boolean whole = true;
    for (String file : listed) {
      if (!merged.contains(file)) {
        try {
          Optional<List<String>> lines = files.read(FOLDER + "/" + file);
          whole &= lines.isPresent();
          lines.ifPresent(unused -> merged.add(file));
          lines.filter(found -> !shard.merge(found)).ifPresent(unused -> note("is damaged"));
        } catch (IOException e) {
          // Another user's file must not hide the others.
          LOG.debug("JoinPilot cannot read past runs", e);
          unreadable.add(file);
          note("cannot be read");
        }
      }
    }
    return whole;
  }
}
