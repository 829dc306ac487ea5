package io.joinpilot.it.bench;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The times of tasks, from the server's log. Local mode runs one at a time. */
final class TaskTimes {
  private static final Pattern ON_TEZ =
      Pattern.compile("Event:TASK_ATTEMPT_FINISHED.*timeTaken=(\\d+)");

  /** Hive's console writes to the same file, so a record may begin in the middle of a line. */
  private static final Pattern ON_MAPREDUCE =
      Pattern.compile(
          "(\\d\\d:\\d\\d:\\d\\d\\.\\d{3}) INFO \\[[^]]*] mapred.LocalJobRunner: (Starting|Finishing) task");

  private TaskTimes() {}

  /** In seconds, of the tasks that the log has from this byte on. */
  static double longest(Path serverLog, long start) throws IOException {
    List<String> lines;
    try (InputStream log = Files.newInputStream(serverLog)) {
      log.skipNBytes(start);
      lines = new String(log.readAllBytes(), StandardCharsets.UTF_8).lines().toList();
    }
    long millis = 0;
    LocalTime began = LocalTime.MIN;
    for (String line : lines) {
      Matcher tez = ON_TEZ.matcher(line);
      Matcher mapReduce = ON_MAPREDUCE.matcher(line);
      if (tez.find()) {
        millis = Math.max(millis, Long.parseLong(tez.group(1)));
      } else if (mapReduce.find()) {
        LocalTime time = LocalTime.parse(mapReduce.group(1));
        if (mapReduce.group(2).equals("Finishing")) {
          millis = Math.max(millis, Duration.between(began, time).toMillis());
        }
        began = time;
      }
    }
    return (double) millis / 1000;
  }
}
