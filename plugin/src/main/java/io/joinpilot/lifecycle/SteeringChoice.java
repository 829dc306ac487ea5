package io.joinpilot.lifecycle;

import io.joinpilot.config.Settings;
import io.joinpilot.hive.compat.ConfSwitch;
import io.joinpilot.hive.compat.HiveFeatures;
import io.joinpilot.hive.compat.HiveKeys;
import io.joinpilot.hive.mr.MapReduceSteering;
import io.joinpilot.hive.sql.Ast;
import io.joinpilot.hive.sql.Hints;
import io.joinpilot.hive.steer.Steering;
import io.joinpilot.hive.table.Tables;
import io.joinpilot.hive.tez.TezSteering;
import io.joinpilot.join.Engine;
import io.joinpilot.join.JoinType;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.parse.ASTNode;

/** Whether a statement is steered at all, and by which engine's steering. */
final class SteeringChoice {
  private final Statement statement;
  private final ASTNode tree;
  private final Hints hints;
  private final Decisions decisions;

  SteeringChoice(Statement statement, ASTNode tree, Hints hints, Decisions decisions) {
    this.statement = statement;
    this.tree = tree;
    this.hints = hints;
    this.decisions = decisions;
  }

  /** Empty if Hive is to plan the statement by itself. */
  Optional<Steering> choose(ConfSwitch switched, Tables tables, String ticket) {
    if (statement.settings.mode != Settings.Mode.ENFORCE
        || !decisions.mayAskAnything()
        || HiveFeatures.lacks().isPresent()) {
      return Optional.empty();
    }
    Optional<String> obstacle = obstacle();
    obstacle.ifPresent(why -> decisions.warnings.add("no join is steered: " + why));
    if (obstacle.isPresent() || onlyHiveCanPlanIt()) {
      return Optional.empty();
    }
    HiveConf conf = statement.conf;
    String selector = JoinSelector.class.getName();
    return Optional.of(
        statement.engine() == Engine.TEZ
            ? new TezSteering(conf, switched, selector, decisions, tables, rewritesOnlyFullJoins())
            : new MapReduceSteering(
                conf,
                switched,
                selector,
                decisions,
                tables,
                folders -> Connection.current().keep(ticket, folders)));
  }

  private Optional<String> obstacle() {
    Configuration conf = statement.conf;
    // The server's rules come before what a connection may set.
    if (statement.engine() == Engine.TEZ
        || statement.settings.ruleFiles.stream().anyMatch(file -> file.isServers)) {
      return Optional.empty();
    }
    if (conf.getBoolean(HiveKeys.CORRELATION, false)) {
      return Optional.of(HiveKeys.CORRELATION + " settles MapReduce joins before we are asked");
    }
    boolean hiveTakesHint =
        !statement.settings.hints && !conf.getBoolean(HiveKeys.IGNORE_HINT, true);
    return hiveTakesHint && hints.askForMapJoin()
        ? Optional.of("the statement's MAPJOIN hint is left to Hive")
        : Optional.empty();
  }

  private boolean rewritesOnlyFullJoins() {
    return Ast.joinsAreAllFull(tree)
        && !statement.conf.getBoolean(HiveKeys.PARTITIONED_HASH, false)
        && !decisions.whyNotInTasks().isPresent()
        && (statement.settings.auto
            || decisions
                .sources
                .actions()
                .anyMatch(
                    action -> action.isRewrite() && !action.neverFor.contains(JoinType.FULL)));
  }

  /** Hive would never call us, and our switches would cost it its partitioned hash join. */
  private boolean onlyHiveCanPlanIt() {
    return statement.engine() == Engine.TEZ
        && statement.conf.getBoolean(HiveKeys.PARTITIONED_HASH, false)
        && !decisions.sources.mayForbidHashing()
        && Ast.joinsAreAllFull(tree);
  }
}
