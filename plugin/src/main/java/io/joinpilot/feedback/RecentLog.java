package io.joinpilot.feedback;

import io.joinpilot.log.LogFolder;
import io.joinpilot.log.LogRecord;
import io.joinpilot.log.RecordReader;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the newest part of a log folder, oldest file first. */
final class RecentLog {
  static final long MAX_BYTES = 64_000_000;

  private static final Logger LOG = LoggerFactory.getLogger(RecentLog.class);
  private static final int MAX_FILES = 2_000;

  private final LogFolder folder;
  private final long maxBytes;

  RecentLog(LogFolder folder, long maxBytes) {
    this.folder = folder;
    this.maxBytes = maxBytes;
  }

  void read(LocalDate today, Consumer<LogRecord> sink) throws IOException, InterruptedException {
    folder.asWriter(
        () -> {
          try (FileSystem fs = folder.connect()) {
            readFiles(fs, newestFiles(fs, today), new RecordReader(sink));
          }
          return null;
        });
  }

  /** Only the oldest of them may reach past the limit of bytes. */
  private PriorityQueue<FileStatus> newestFiles(FileSystem fs, LocalDate today) throws IOException {
    PriorityQueue<FileStatus> files =
        new PriorityQueue<>(Comparator.comparingLong(FileStatus::getModificationTime));
    long bytes = 0;
    for (int age = 0;
        age <= Lessons.LIFETIME_DAYS && bytes < maxBytes && files.size() < MAX_FILES;
        age++) {
      Path day = folder.day(today.minusDays(age));
      try {
        for (RemoteIterator<FileStatus> all = fs.listStatusIterator(day); all.hasNext(); ) {
          FileStatus file = all.next();
          if (file.isFile() && file.getPath().getName().endsWith(".jsonl")) {
            files.add(file);
            bytes += file.getLen();
          }
          while (files.size() > MAX_FILES
              || (!files.isEmpty() && bytes - files.element().getLen() >= maxBytes)) {
            bytes -= files.remove().getLen();
          }
        }
      } catch (FileNotFoundException e) {
        LOG.debug("JoinPilot: no records in {}", day);
      }
    }
    return files;
  }

  private void readFiles(FileSystem fs, PriorityQueue<FileStatus> files, RecordReader reader) {
    long excess = Math.max(0, files.stream().mapToLong(FileStatus::getLen).sum() - maxBytes);
    while (!files.isEmpty()) {
      Path file = files.remove().getPath();
      try (FSDataInputStream in = fs.open(file)) {
        in.seek(excess);
        reader.read(in);
      } catch (IOException e) {
        // Another user's file, or one that was just removed, must not hide the others.
        LOG.debug("JoinPilot: cannot read past runs from {}", file, e);
      }
      excess = 0;
    }
  }
}
