package io.joinpilot.feedback;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.DoubleStream;

/**
 * Whether one plan's runs took longer than another's: a t-test on the logarithms of their times.
 * Time is taken to grow with the input's size by a power between 0 and 1, and a verdict must hold
 * for every power that the runs leave open.
 */
public final class Comparison {
  /** What the runs support. */
  public enum Verdict {
    FASTER,
    SLOWER,
    UNCLEAR
  }

  static final Comparison NONE = new Comparison(Double.NaN, Verdict.UNCLEAR);

  static final int LEAST_RUNS = 3;

  /**
   * From this many on, the slowest is left out: a cold start or a busy cluster only ever adds time.
   */
  private static final int RUNS_TO_SPARE_ONE = 5;

  /** Far out, as the test is made again after every run. */
  private static final double STANDARD_DEVIATIONS = 2.8;

  private static final double LEAST_NOISE = 0.03;
  private static final double LEAST_EFFECT = Math.log(1.05);

  /** Its time as a multiple of the other's, at the same size; NaN without runs on both sides. */
  public final double ratio;

  public final Verdict verdict;

  private Comparison(double ratio, Verdict verdict) {
    this.ratio = ratio;
    this.verdict = verdict;
  }

  static Comparison of(List<TimedRun> runs, List<TimedRun> control) {
    if (runs.isEmpty() || control.isEmpty()) {
      return NONE;
    }
    Side one = new Side(runs);
    Side other = new Side(control);
    double sizes = one.sizes + other.sizes;
    double both = one.both + other.both;
    double times = one.times + other.times;
    int freedom = one.count + other.count - 2;
    double[] powers = {0, 1};
    if (sizes > 1e-9 && freedom > 1) {
      double power = both / sizes;
      double doubt =
          quantile(2, freedom - 1)
              * Math.sqrt(Math.max(0, times - power * both) / (freedom - 1) / sizes);
      powers =
          DoubleStream.of(power - doubt, power + doubt)
              .map(p -> Math.max(0, Math.min(1, p)))
              .toArray();
    }
    boolean slower = Math.min(one.count, other.count) >= LEAST_RUNS;
    boolean faster = slower;
    double sum = 0;
    for (double power : powers) {
      double effect = one.meanTime - other.meanTime - power * (one.meanSize - other.meanSize);
      double squares = Math.max(0, times - 2 * power * both + power * power * sizes);
      double noise = Math.max(LEAST_NOISE, Math.sqrt(squares / freedom));
      double margin =
          LEAST_EFFECT
              + quantile(STANDARD_DEVIATIONS, freedom)
                  * noise
                  * Math.sqrt(1.0 / one.count + 1.0 / other.count);
      slower &= effect > margin;
      faster &= effect < -margin;
      sum += effect;
    }
    return new Comparison(
        Math.exp(sum / 2), slower ? Verdict.SLOWER : faster ? Verdict.FASTER : Verdict.UNCLEAR);
  }

  /**
   * Student's t for this many standard deviations of the normal distribution (Cornish and Fisher).
   */
  private static double quantile(double z, double freedom) {
    double cube = z * z * z;
    return z
        + (cube + z) / (4 * freedom)
        + (5 * cube * z * z + 16 * cube + 3 * z) / (96 * freedom * freedom);
  }

  /** The means, and the sums of squares and products about them, of one plan's logarithms. */
  private static final class Side {
    final int count;
    final double meanSize;
    final double meanTime;
    double sizes;
    double times;
    double both;

    Side(List<TimedRun> all) {
      List<TimedRun> runs = new ArrayList<>(all);
      if (runs.size() >= RUNS_TO_SPARE_ONE) {
        runs.remove(Collections.max(runs, Comparator.comparingLong(run -> run.millis)));
      }
      count = runs.size();
      meanSize = runs.stream().mapToDouble(run -> log(run.bytes)).sum() / count;
      meanTime = runs.stream().mapToDouble(run -> log(run.millis)).sum() / count;
      for (TimedRun run : runs) {
        double size = log(run.bytes) - meanSize;
        double time = log(run.millis) - meanTime;
        sizes += size * size;
        times += time * time;
        both += size * time;
      }
    }

    private static double log(long figure) {
      return Math.log((double) Math.max(1, figure));
    }
  }

  /** For runs over the same data. */
  public static Comparison ofMillis(List<Long> runs, List<Long> control) {
    return of(timed(runs), timed(control));
  }

  private static List<TimedRun> timed(List<Long> millis) {
    return millis.stream()
        .map(time -> new TimedRun("", "", "", "", 0, time, 0, Collections.emptyList()))
        .collect(toList());
  }
}
