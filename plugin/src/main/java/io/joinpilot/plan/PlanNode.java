package io.joinpilot.plan;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A step of a query, as far as its number of rows and their width depend on it. Immutable. */
public abstract class PlanNode {
  public final Signature signature;

  private final List<PlanNode> sources;

  PlanNode(Signature signature, PlanNode... sources) {
    this.signature = signature;
    this.sources = frozen(Arrays.asList(sources));
  }

  /** The nodes whose rows it reads. */
  public List<PlanNode> sources() {
    return sources;
  }

  public abstract <T> T accept(Visitor<T> visitor);

  /** One method for each kind of node. */
  public interface Visitor<T> {
    T scan(ScanNode node);

    T filter(FilterNode node);

    T project(ProjectNode node);

    T aggregate(AggregateNode node);

    T limit(LimitNode node);

    T union(UnionNode node);

    T expand(ExpandNode node);

    T join(JoinNode node);
  }

  static <K, V> Map<K, V> frozen(Map<K, V> map) {
    return Collections.unmodifiableMap(new HashMap<>(map));
  }

  static <T> List<T> frozen(List<T> list) {
    return Collections.unmodifiableList(new ArrayList<>(list));
  }

  /** Whether its form alone shows that. */
  public boolean hasAtMostOneRow() {
    return !sources().isEmpty() && sources().stream().allMatch(PlanNode::hasAtMostOneRow);
  }
}
