package io.joinpilot.log;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A compiled statement: its joins, what was asked for them, and its stages. */
public final class PlanRecord extends LogRecord {
  /** Without comments, and with a question mark for each literal. */
  public String sql = "";

  /** True for EXPLAIN: no branch or run record follows. */
  public boolean explain;

  public String mode = "enforce";

  /** Whether this run was drawn to have Hive's own plan, for comparison. */
  public boolean holdout;

  /** The same while each join has the same strategy, hashed side, spreading and filters. */
  public @Nullable String planId;

  /** The rules, settings, hints or auto that had a hand in the plan; absent for Hive's own. */
  public @Nullable String steeredBy;

  /** Most hash-table bytes allowed in one vertex or stage. */
  public long budget;

  public List<Join> joins = new ArrayList<>();
  public List<Stage> stages = new ArrayList<>();
  public List<String> warnings = new ArrayList<>();

  /** Hints and settings that named no input of any join. */
  public List<Request> unmatched = new ArrayList<>();

  /** The name of every rule in force; only in a rule set's first record of each day. */
  public @Nullable List<String> rulesInForce;

  public PlanRecord() {
    super("plan");
  }

  /** One join of the final plan. */
  public static final class Join {
    /** From 1, inputs before the joins that read them. */
    public int id;

    /** Names this join in every statement of the same fingerprint, whatever its strategy. */
    public String signature = "";

    public String type = "";

    /** One of equality, range, or, other and none. */
    public @Nullable String condition;

    /** Each as {@code a.id = b.id}. */
    public List<String> keys = new ArrayList<>();

    /** For a conditional join, the conditional stage. */
    public String stage = "";

    public String strategy = "";
    public String decidedBy = "hive";
    public String reason = "";

    /** Whether its hash tables are cut off at the budget. */
    public boolean guarded;

    /** Absent unless its keys are spread. */
    public @Nullable SpreadKeys spread;

    /**
     * The likely rows of its result, and those divided by its largest input's; absent if unknown.
     */
    public @Nullable Long outputRows;

    public @Nullable Double fanOut;

    /**
     * The pairs of rows that a nested loop likely tries; absent for a join on keys alone, or if
     * unknown.
     */
    public @Nullable Long pairs;

    public List<Input> inputs = new ArrayList<>();
    public List<Request> requests = new ArrayList<>();

    /** What the plan has beside its strategy; absent if nothing. */
    public @Nullable List<Rewrite> rewrites;

    public List<Rewrite> rewrites() {
      return rewrites == null ? Collections.emptyList() : rewrites;
    }
  }

  /** One rewrite in a join's plan. */
  public static final class Rewrite {
    public String name = "";

    /** The alias of the input that it is about; absent if it is about the whole join. */
    public @Nullable String on;

    /** In a few words, such as {@code filtered} or {@code 2 keys spread}. */
    public String note = "";

    /** Whether the plan's id must change with it, as no other field that the id is made of does. */
    public transient boolean marksPlan;

    public static Rewrite of(String name, @Nullable String on, String note) {
      Rewrite rewrite = new Rewrite();
      rewrite.name = name;
      rewrite.on = on;
      rewrite.note = note;
      return rewrite;
    }
  }

  /** The keys of a join that are shared among its tasks. */
  public static final class SpreadKeys {
    /** How many, with NULL as one. */
    public int keys;

    /** Of their input's rows; absent if unknown. */
    public @Nullable Double share;
  }

  /** One input of a join. A figure that is absent is unknown. */
  public static final class Input {
    /** The {@link #stats} of figures that the metastore vouches for, and no file has confirmed. */
    public static final String UNCHECKED = "unchecked";

    public String alias = "";

    /** Absent when the input comes from a join or from several tables. */
    public @Nullable String table;

    public List<String> reads = new ArrayList<>();

    /** Those of {@link #reads} whose statistics are stale or missing. */
    public List<String> unanalyzed = new ArrayList<>();

    public @Nullable Long rows;
    public @Nullable Long size;
    public @Nullable Long memory;

    /** The rows that Hive itself expects; absent where it has made no estimate, as on MapReduce. */
    public @Nullable Long hivesRows;

    /** What the rows and their hash table cannot exceed; absent if there is no such bound. */
    public @Nullable Long rowsMax;

    public @Nullable Long memoryMax;

    /** The weakest source behind the figures. */
    public @Nullable String sizedBy;

    /** Four hex digits that change with the literals beneath this input. */
    public @Nullable String literals;

    public String stats = "missing";

    /** Whether the plan hashes this input. False while a conditional leaves that open. */
    public boolean broadcast;

    /** The share of its most frequent key, NULL included; absent unless that was looked for. */
    public @Nullable Double keySkew;

    /** Whether a runtime filter of JoinPilot's drops rows whose key the other side lacks. */
    public boolean filtered;
  }

  /** A hint, setting or rule that touched a join. */
  public static final class Request {
    public String source = "";
    public String action = "";

    /** The alias of the input that it named. */
    public String input = "";

    /** One of applied, refused, overridden, observed and unmatched. */
    public String outcome = "";

    public String reason = "";
  }

  /** A stage as EXPLAIN names it or, on Tez, a vertex. */
  public static final class Stage {
    public String id = "";

    /**
     * One of conditional (chooses a join strategy), skew_conditional, merge_conditional,
     * hash_table, map_only, map_reduce, tez, map_vertex, reduce_vertex and union_vertex, or Hive's
     * own word for any other stage, such as move or stats.
     */
    public String kind = "";

    public List<String> dependsOn = new ArrayList<>();
    public List<String> branches = new ArrayList<>();
    public @Nullable String backup;

    /** On Tez, those of {@link #dependsOn} that arrive by a broadcast edge. */
    public List<String> broadcastFrom = new ArrayList<>();
  }
}
