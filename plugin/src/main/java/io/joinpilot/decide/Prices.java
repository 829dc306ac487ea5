package io.joinpilot.decide;

import io.joinpilot.join.Engine;

/** Seconds of one core for each step of a join, fitted as docs/benchmarks.md describes. */
public final class Prices {
  /** Making a row of the result, and writing or aggregating it. */
  static final double OUTPUT_ROW = 200e-9;

  /** Listing one partition and opening its file, whatever it holds. */
  static final double OPEN_PARTITION = 2.5e-3;

  /** The share of its rows that a runtime filter or partition pruning is taken to leave. */
  private static final double LEFT_BY_PRUNING = 0.3;

  /** YARN starts a master and containers for it. */
  private static final double JOB_ON_CLUSTER = 15;

  /** Sorting, moving and merging. */
  final double shuffleRow;

  final double shuffleByte;
  final double reducePhase;

  /** Writing a hashed row out for the tasks, once. */
  final double shipRow;

  /** Putting it into a hash table, in each task. */
  private final double buildRow;

  private final double buildByte;

  /**
   * What a row costs extra, before its filter, in a scan that is not vectorized. MapReduce
   * vectorizes the streamed side of a map join, but not the local task or a shuffle join's mappers.
   */
  final double unvectorizedRow;

  /** One more MapReduce job. On Tez every plan is one job. */
  final double job;

  /** Passing a row from one job to the next in a file. */
  final double handOverRow;

  public Prices(Engine engine) {
    boolean tez = engine == Engine.TEZ;
    shuffleRow = tez ? 1400e-9 : 2500e-9;
    shuffleByte = tez ? 10e-9 : 20e-9;
    reducePhase = tez ? 0.1 : 0.3;
    shipRow = tez ? 300e-9 : 900e-9;
    buildRow = tez ? 400e-9 : 350e-9;
    buildByte = tez ? 3e-9 : 10e-9;
    unvectorizedRow = tez ? 0 : 250e-9;
    job = tez ? 0 : 0.25;
    handOverRow = tez ? 0 : 1000e-9;
  }

  /** An input that cannot be sized is never hashed by us, and adds nothing to a shuffle's cost. */
  public static double rows(Candidate input) {
    return (double) input.rows().orElse(0);
  }

  public double shuffle(Candidate input) {
    double rows = rows(input) * (input.isPrunedAtRunTime() ? LEFT_BY_PRUNING : 1);
    return rows * (shuffleRow + shuffleByte * input.rowBytes()) / input.sharers();
  }

  /** Of one row. */
  double build(Candidate hashed) {
    return buildRow + buildByte * hashed.rowBytes();
  }

  double slowScan(Candidate input) {
    if (unvectorizedRow == 0) {
      return 0;
    }
    double scanned = input.scannedRows();
    return unvectorizedRow * (Double.isFinite(scanned) ? scanned : rows(input));
  }

  /** The local task scans alone, while the tasks that would have shared that work stand idle. */
  public double scanAlone(Candidate hashed) {
    return slowScan(hashed) * (double) hashed.tasks();
  }

  /** A job that Hive's plan lacks, and that writes these rows. */
  public double ownJob(Join join, Candidate input) {
    return (join.runsOnCluster() ? JOB_ON_CLUSTER : job) + rows(input) * handOverRow;
  }
}
