package io.joinpilot.decide;

import io.joinpilot.join.Engine;

/** Seconds of one core for each step of a join, fitted as docs/benchmarks.md describes. */
final class Prices {
  /** Sorting, moving and merging. */
  final double shuffleRow;

  final double shuffleByte;
  final double reducePhase;

  /** Writing a hashed row out for the tasks, once. */
  final double shipRow;

  /** Putting it into a hash table, in each task. */
  final double buildRow;

  final double buildByte;

  /**
   * What a row costs extra, before its filter, in a scan that is not vectorized. MapReduce
   * vectorizes the streamed side of a map join, but not the local task or a shuffle join's mappers.
   */
  final double unvectorizedRow;

  /** One more MapReduce job. On Tez every plan is one job. */
  final double job;

  /** Passing a row from one job to the next in a file. */
  final double handOverRow;

  Prices(Engine engine) {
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
}
