package io.joinpilot.rewrite.index;

import static java.util.Objects.requireNonNull;

import io.joinpilot.hive.compat.ObjectSizes;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.compat.Reflection;
import io.joinpilot.hive.compat.Works;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.CommonMergeJoinOperator;
import org.apache.hadoop.hive.ql.exec.JoinOperator;
import org.apache.hadoop.hive.ql.exec.JoinUtil;
import org.apache.hadoop.hive.ql.exec.MapJoinOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.exec.persistence.MapJoinTableContainer.ReusableGetAdaptor;
import org.apache.hadoop.hive.ql.exec.vector.VectorMapJoinOperator;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.exec.vector.expressions.IdentityExpression;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.MergeJoinWork;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.jspecify.annotations.Nullable;

/**
 * Hive's join operators, each with one step changed: the one that pairs the rows of a key. They
 * take the place of the originals in the finished plan, so that all else about it stays as it is.
 */
@SuppressWarnings("serial")
final class IndexedOperators {
  private static final Map<Class<?>, Supplier<Operator<?>>> BY_ORIGINAL = new HashMap<>();

  static {
    BY_ORIGINAL.put(MapJoinOperator.class, MapJoin::new);
    BY_ORIGINAL.put(VectorMapJoinOperator.class, VectorizedMapJoin::new);
    BY_ORIGINAL.put(JoinOperator.class, ReducerJoin::new);
    BY_ORIGINAL.put(CommonMergeJoinOperator.class, MergeJoin::new);
  }

  private IndexedOperators() {}

  /** What each of them is. */
  interface Indexed {
    void use(List<?> packed);
  }

  /**
   * In local mode an operator's class may outlive its session, whose class loader Hive then closes.
   */
  @SuppressWarnings("ReturnValueIgnored") // Asking for the nested classes loads them.
  private static void loadHelpers() {
    Stream.of(
            IndexPlan.class,
            IndexedInputs.class,
            HashedIndexes.class,
            UncopiedRows.class,
            ShuffledIndexes.class,
            BranchIndex.class,
            RangeIndex.class,
            EqualityIndex.class,
            BatchSieve.class,
            OperandReader.class,
            Scale.class,
            SpanTree.class,
            EqualRows.class,
            Candidates.class,
            Reflection.class,
            Operators.class,
            ObjectSizes.class)
        .forEach(Class::getDeclaredClasses);
  }

  static boolean canReplace(Operator<?> join) {
    return BY_ORIGINAL.containsKey(join.getClass());
  }

  static void replace(Operator<?> join, IndexPlan plan, List<Task<?>> roots) {
    Operator<?> indexed = requireNonNull(BY_ORIGINAL.get(join.getClass())).get();
    Reflection.copyFields(join, indexed);
    ((Indexed) indexed).use(plan.pack());
    Operators.parents(join)
        .forEach(
            parent ->
                parent.getChildOperators().replaceAll(each -> join.equals(each) ? indexed : each));
    Operators.children(join)
        .forEach(
            child ->
                child.getParentOperators().replaceAll(each -> join.equals(each) ? indexed : each));
    for (BaseWork work : Works.all(roots)) {
      if (work instanceof MergeJoinWork
          && join.equals(((MergeJoinWork) work).getMergeJoinOperator())) {
        ((MergeJoinWork) work).setMergeJoinOperator((CommonMergeJoinOperator) indexed);
      }
      for (BaseWork part : Works.parts(work)) {
        if (part instanceof ReduceWork && join.equals(((ReduceWork) part).getReducer())) {
          ((ReduceWork) part).setReducer(indexed);
        }
      }
    }
  }

  /** In place of Hive's MapJoinOperator. */
  public static final class MapJoin extends MapJoinOperator implements Indexed {
    private static final long serialVersionUID = 1L;

    static {
      loadHelpers();
    }

    private List<?> plan = new ArrayList<>();
    private transient @Nullable HashedIndexes indexes;

    @Override
    public void use(List<?> packed) {
      plan = packed;
    }

    @Override
    public void initializeOp(Configuration conf) throws HiveException {
      super.initializeOp(conf);
      // A reused container initializes the operator again, perhaps over another hash table.
      indexes = null;
    }

    @Override
    protected JoinUtil.JoinResult setMapJoinKey(ReusableGetAdaptor lookUp, Object row, byte alias)
        throws HiveException {
      JoinUtil.JoinResult result = super.setMapJoinKey(lookUp, row, alias);
      indexes().after(lookUp);
      return result;
    }

    @Override
    protected void checkAndGenObject() throws HiveException {
      indexes().join(hashMapRowGetters);
    }

    private HashedIndexes indexes() throws HiveException {
      if (indexes == null) {
        indexes =
            new HashedIndexes(
                new IndexedInputs(IndexPlan.unpack(plan), this, super::checkAndGenObject),
                getConf());
      }
      return indexes;
    }
  }

  /** In place of Hive's VectorMapJoinOperator. */
  public static final class VectorizedMapJoin extends VectorMapJoinOperator implements Indexed {
    private static final long serialVersionUID = 1L;

    static {
      loadHelpers();
    }

    private List<?> plan = new ArrayList<>();
    private transient @Nullable HashedIndexes indexes;
    private transient @Nullable BatchSieve sieve;

    @Override
    public void use(List<?> packed) {
      plan = packed;
    }

    @Override
    public void initializeOp(Configuration conf) throws HiveException {
      super.initializeOp(conf);
      // A reused container initializes the operator again, perhaps over another hash table.
      indexes = null;
      sieve = null;
    }

    @Override
    public void process(Object batch, int tag) throws HiveException {
      if (sieve != null) {
        sieve.sift((VectorizedRowBatch) batch, () -> super.process(batch, tag));
        return;
      }
      super.process(batch, tag);
      Optional<IndexedInputs.Block> index = indexes().decisiveIndex();
      List<ExprNodeDesc> values = Operators.copy(getConf().getExprs().get(posBigTable));
      if (index.isPresent()
          && Arrays.stream(bigTableValueExpressions).allMatch(IdentityExpression::isColumnOnly)) {
        sieve = new BatchSieve(index.get(), values, bigTableValueExpressions);
      }
    }

    @Override
    protected JoinUtil.JoinResult setMapJoinKey(ReusableGetAdaptor lookUp, Object row, byte alias)
        throws HiveException {
      JoinUtil.JoinResult result = super.setMapJoinKey(lookUp, row, alias);
      indexes().after(lookUp);
      return result;
    }

    @Override
    protected void checkAndGenObject() throws HiveException {
      indexes().join(hashMapRowGetters);
    }

    private HashedIndexes indexes() throws HiveException {
      if (indexes == null) {
        indexes =
            new HashedIndexes(
                new IndexedInputs(IndexPlan.unpack(plan), this, super::checkAndGenObject),
                getConf());
      }
      return indexes;
    }
  }

  /** In place of Hive's JoinOperator. */
  public static final class ReducerJoin extends JoinOperator implements Indexed {
    private static final long serialVersionUID = 1L;

    static {
      loadHelpers();
    }

    private List<?> plan = new ArrayList<>();
    private transient @Nullable ShuffledIndexes indexes;

    @Override
    public void use(List<?> packed) {
      plan = packed;
    }

    @Override
    public void initializeOp(Configuration conf) throws HiveException {
      super.initializeOp(conf);
      indexes =
          new ShuffledIndexes(
              new IndexedInputs(IndexPlan.unpack(plan), this, super::checkAndGenObject), this);
    }

    @Override
    protected void checkAndGenObject() throws HiveException {
      requireNonNull(indexes).join();
    }
  }

  /** In place of Hive's CommonMergeJoinOperator. */
  public static final class MergeJoin extends CommonMergeJoinOperator implements Indexed {
    private static final long serialVersionUID = 1L;

    static {
      loadHelpers();
    }

    private List<?> plan = new ArrayList<>();
    private transient @Nullable ShuffledIndexes indexes;

    @Override
    public void use(List<?> packed) {
      plan = packed;
    }

    @Override
    public void initializeOp(Configuration conf) throws HiveException {
      super.initializeOp(conf);
      indexes =
          new ShuffledIndexes(
              new IndexedInputs(IndexPlan.unpack(plan), this, super::checkAndGenObject), this);
    }

    @Override
    protected void checkAndGenObject() throws HiveException {
      requireNonNull(indexes).join();
    }
  }
}
