package io.joinpilot.hive.faults;

import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.hadoop.hive.ql.exec.JoinOperator;
import org.apache.hadoop.hive.ql.parse.SemanticException;

/**
 * What is done about one fault. Each kind acts at one point of planning, and is idle at the rest.
 */
class Remedy {
  Optional<String> whyLeftToHive(JoinShape join) {
    return Optional.empty();
  }

  Optional<String> whyNoMapJoin(JoinShape join) {
    return Optional.empty();
  }

  Optional<String> whyNotHashed(InputShape input) {
    return Optional.empty();
  }

  Optional<String> whyNotStreamed(StreamShape stream) {
    return Optional.empty();
  }

  void prepare(JoinOperator join) throws SemanticException {}

  void mend(SteeredPlan plan) throws SemanticException {}

  void finish(SteeredPlan plan) {}

  /** A change that Hive's own calls may refuse. */
  interface Change<T> {
    void apply(T target) throws SemanticException;
  }

  /** The last resort: no request changes this join. */
  static Remedy leaveToHive(Predicate<JoinShape> shape, String why) {
    return new Remedy() {
      @Override
      Optional<String> whyLeftToHive(JoinShape join) {
        return shape.test(join) ? Optional.of("left to Hive, as " + why) : Optional.empty();
      }
    };
  }

  static Remedy noMapJoin(Predicate<JoinShape> shape, String why) {
    return new Remedy() {
      @Override
      Optional<String> whyNoMapJoin(JoinShape join) {
        return shape.test(join) ? Optional.of(why) : Optional.empty();
      }
    };
  }

  static Remedy notHashed(Predicate<InputShape> shape, String why) {
    return new Remedy() {
      @Override
      Optional<String> whyNotHashed(InputShape input) {
        return shape.test(input) ? Optional.of(why) : Optional.empty();
      }
    };
  }

  static Remedy notStreamed(Predicate<StreamShape> shape, String why) {
    return new Remedy() {
      @Override
      Optional<String> whyNotStreamed(StreamShape stream) {
        return shape.test(stream) ? Optional.of(why) : Optional.empty();
      }
    };
  }

  /** Changes a join that we are about to steer. */
  static Remedy beforeConversion(Change<JoinOperator> change) {
    return new Remedy() {
      @Override
      void prepare(JoinOperator join) throws SemanticException {
        change.apply(join);
      }
    };
  }

  /** Changes the plan once its joins are converted, before Hive vectorizes it. */
  static Remedy edit(Change<SteeredPlan> change) {
    return new Remedy() {
      @Override
      void mend(SteeredPlan plan) throws SemanticException {
        change.apply(plan);
      }
    };
  }

  /** Changes a setting for the rest of this one statement. */
  static Remedy setting(Predicate<SteeredPlan> shape, String key, Object value) {
    return edit(
        plan -> {
          if (shape.test(plan)) {
            plan.settings.set(key, value);
          }
        });
  }

  /** Changes the finished plan. */
  static Remedy afterAnalysis(Consumer<SteeredPlan> change) {
    return new Remedy() {
      @Override
      void finish(SteeredPlan plan) {
        change.accept(plan);
      }
    };
  }
}
