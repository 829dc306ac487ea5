package io.joinpilot.report;

import io.joinpilot.join.Words;
import io.joinpilot.log.FileTree;
import io.joinpilot.log.LogRecord;
import io.joinpilot.log.RecordReader;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** One pass over a decision log, statement by statement, in bounded memory. */
public final class LogScan {
  static final int PROGRESS_BYTES = 32 << 20;
  private static final String DAY = "day=";
  private static final long WAITING_PLANS_HEAP = 32 << 20;

  private final Consumer<String> progress;
  private final Pairing pairing;
  private final RecordReader reader = new RecordReader(this::pair);
  private final FileTree tree;
  private final List<String> files = new ArrayList<>();
  private long totalBytes;
  private long bytesRead;
  private long bytesReported;
  private long foreignFiles;
  private long unreadableFiles;

  private LogScan(FileTree tree, Consumer<LoggedStatement> sink, Consumer<String> progress) {
    this.tree = tree;
    this.progress = progress;
    pairing = new Pairing(WAITING_PLANS_HEAP, sink);
  }

  /** {@code days} says which of the log's {@code day=} folders to read, by the text after that. */
  public static LogScan read(
      FileTree tree,
      Predicate<String> days,
      Consumer<LoggedStatement> sink,
      Consumer<String> progress)
      throws IOException {
    LogScan log = new LogScan(tree, sink, progress);
    log.list(days);
    log.files.forEach(log::readFile);
    log.pairing.endOfLog();
    return log;
  }

  /** A sentence for each kind of thing that was skipped. */
  public List<String> skipped() {
    List<String> notes = new ArrayList<>();
    note(notes, foreignFiles, "file", "not named *.jsonl");
    note(notes, unreadableFiles, "file", "that could not be read");
    note(notes, reader.unreadableLines(), "line", "with a torn record or none");
    note(
        notes,
        reader.overlongLines(),
        "line",
        "over " + (RecordReader.MAX_LINE_BYTES >> 20) + " MiB");
    note(notes, reader.unknownRecords(), "record", "of an unknown version or event");
    note(notes, reader.unknownFields(), "unknown field", "in records that were kept");
    note(notes, pairing.unpaired(), "branch or run record", "whose plan was not found");
    return notes;
  }

  private static void note(List<String> notes, long count, String noun, String why) {
    if (count > 0) {
      notes.add("Skipped " + Names.counted(count, noun) + " " + why + ".");
    }
  }

  private void pair(LogRecord record) {
    pairing.add(record, reader.recordBytes());
  }

  private void list(Predicate<String> days) throws IOException {
    tree.walk(
        new FileTree.Visitor() {
          @Override
          public boolean enters(String name) {
            return !isRunStore(name)
                && (!name.startsWith(DAY) || days.test(name.substring(DAY.length())));
          }

          @Override
          public void file(String name, String path, long bytes) {
            String folded = name.toLowerCase(Locale.ROOT);
            if (folded.endsWith(".jsonl")) {
              files.add(path);
              totalBytes += bytes;
            } else if (!folded.endsWith(".jsonl.crc") && !isRunStore(name)) {
              // Hadoop's checksum is part of the log.
              foreignFiles++;
            }
          }

          @Override
          public void unreadable() {
            unreadableFiles++;
          }
        });
    // Day by day, so that a plan comes before a run that ended after midnight.
    Collections.sort(files);
  }

  private static boolean isRunStore(String name) {
    return name.matches("\\.?_effects.*");
  }

  private void readFile(String file) {
    try (InputStream in = new Metered(tree.open(file))) {
      reader.read(in);
    } catch (IOException e) {
      unreadableFiles++;
    }
    pairing.endOfFile();
  }

  private final class Metered extends FilterInputStream {
    Metered(InputStream in) {
      super(in);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      int count = super.read(buffer, offset, length);
      bytesRead += Math.max(count, 0);
      if (bytesRead - bytesReported >= Math.max(PROGRESS_BYTES, totalBytes / 100)) {
        bytesReported = bytesRead;
        long total = Math.max(totalBytes, bytesRead); // A live log grows while it is read.
        progress.accept("Read " + 100 * bytesRead / total + "% of " + Words.bytes(total));
      }
      return count;
    }
  }
}
