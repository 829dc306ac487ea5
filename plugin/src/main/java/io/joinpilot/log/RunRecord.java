package io.joinpilot.log;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How one attempt at a statement ended. */
public final class RunRecord extends LogRecord {
  /** Either succeeded or failed. */
  public String status = "";

  public @Nullable String planId;

  public long millis;

  /** Of those, the wait for a Tez session; absent on MapReduce, which does not tell. */
  public @Nullable Long queuedMillis;

  /**
   * On disk, of the tables beneath the largest join; absent if nothing was asked, so that no file
   * was looked at.
   */
  public @Nullable Long inputBytes;

  /** By stage or vertex, where Hive has timed it. */
  public Map<String, Long> stageMillis = new LinkedHashMap<>();

  public List<String> stagesRun = new ArrayList<>();
  public List<String> backupsRun = new ArrayList<>();
  public List<Join> joins = new ArrayList<>();

  /** Those that came after the plan was logged; absent if there are none. */
  public @Nullable List<String> warnings;

  /**
   * What is known of each of the statement's plans after this run; absent while it has only one.
   */
  public @Nullable List<PlanEffect> effects;

  public RunRecord() {
    super("run");
  }

  /** One plan of the statement against Hive's own. */
  public static final class PlanEffect {
    public String planId = "";
    public String decidedBy = "";

    /** Its time as a multiple of Hive's own plan's; absent without runs of both. */
    public @Nullable Double ratio;

    /** One of faster, slower and unclear. */
    public String verdict = "";
  }

  /** What became of the plan record's join of the same id. */
  public static final class Join {
    public int id;

    /** The stage or vertex that did the join; absent when the run never got there. */
    public @Nullable String stage;

    /** Never conditional; absent when the run never got there. */
    public @Nullable String strategy;

    /** Its hash table failed: the backup ran, or the task ran out of memory. */
    public boolean broadcastFailed;

    /** It failed because the guard stopped it at the budget. */
    public boolean cutOff;

    /** It failed because its task ran out of memory. */
    public boolean outOfMemory;

    /** The tasks that did the join; absent where the engine does not tell. */
    public @Nullable Integer tasks;

    /** The busiest one's share of their input rows; absent where the engine does not tell. */
    public @Nullable Double busiestShare;

    /** The rows of its result; absent where the engine does not count them all. */
    public @Nullable Long outputRows;

    /** In the order of the plan record's inputs. */
    public List<Input> inputs = new ArrayList<>();
  }

  /** One input of a join as it ran. */
  public static final class Input {
    public String alias = "";

    /** Absent where the engine does not count them. */
    public @Nullable Long rows;

    /**
     * Whether a LIMIT, or pruning by another input's keys, may have kept some rows from the count.
     */
    public boolean partial;

    // Absent unless a filter chose among the partitions that the statement would have read.
    public @Nullable Integer partitions;
    public @Nullable Integer partitionsRead;

    /** Whether the run hashed this input, or tried to. */
    public boolean broadcast;

    // These replace the plan record's, and are absent unless a look-up after compiling found them.
    public @Nullable String stats;
    public @Nullable List<String> unanalyzed;
    public @Nullable Double keySkew;
  }
}
