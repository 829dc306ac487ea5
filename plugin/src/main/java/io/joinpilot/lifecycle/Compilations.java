package io.joinpilot.lifecycle;

import io.joinpilot.hive.steer.FaultBarrier;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveSemanticAnalyzerHookContext;
import org.jspecify.annotations.Nullable;

/**
 * Lets the selector, the lifetime hook and the table functions find the compilation that the
 * analyzer hook began. That hook alone keeps it alive, so it goes when Hive drops the statement.
 */
public final class Compilations {
  /** A statement's configuration carries this, and so does each copy that Hive makes of it. */
  private static final String TICKET = "joinpilot.internal.statement";

  private static final Map<String, WeakReference<Compilation>> BY_TICKET =
      Collections.synchronizedMap(new WeakHashMap<>());
  private static final ThreadLocal<WeakReference<Compilation>> ON_THIS_THREAD = new ThreadLocal<>();

  private Compilations() {}

  /** Empty if the hook is listed twice, and its other object has begun this one. */
  public static Optional<Compilation> begin(
      HiveSemanticAnalyzerHookContext context,
      ASTNode tree,
      @Nullable Compilation earlier,
      FaultBarrier faults)
      throws IOException {
    HiveConf conf = (HiveConf) context.getConf();
    Optional<Compilation> around = of(conf);
    if (around.filter(other -> other.isOf(tree)).isPresent()) {
      return Optional.empty();
    }
    // EXPLAIN ANALYZE runs its query on a copy of the configuration, made while ours was switched.
    Optional<Compilation> outer = around.filter(other -> !other.statement.conf.equals(conf));
    if (earlier != null) {
      earlier.abandon();
    }
    outer.ifPresent(other -> other.restoreSettingsIn(conf));
    Statement statement =
        new Statement(
            conf,
            context.getCommand(),
            context.getUserName(),
            outer.map(other -> other.statement).orElse(null));
    Compilation compilation = new Compilation(statement, tree, faults, Compilation.Purpose.RUN);
    if (earlier != null) {
      compilation.follow(earlier);
    }
    outer.ifPresent(compilation::nestIn);
    enter(compilation);
    compilation.arm();
    return Optional.of(compilation);
  }

  public static Optional<Compilation> of(Configuration conf) {
    return Optional.ofNullable(BY_TICKET.get(conf.getRaw(TICKET))).map(WeakReference::get);
  }

  /** The statement that this thread is compiling. */
  public static Optional<Compilation> current() {
    return Optional.ofNullable(ON_THIS_THREAD.get())
        .map(WeakReference::get)
        .filter(Compilation::isUnderAnalysis);
  }

  static void enter(Compilation compilation) {
    WeakReference<Compilation> reference = new WeakReference<>(compilation);
    BY_TICKET.put(compilation.ticket, reference);
    compilation.statement.conf.set(TICKET, compilation.ticket);
    ON_THIS_THREAD.set(reference);
  }
}
