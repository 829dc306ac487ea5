package io.joinpilot.hive.read;

import static java.util.stream.Collectors.toList;

import io.joinpilot.estimate.KeyShares;
import io.joinpilot.hive.compat.Functions;
import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.keys.ListedKey;
import io.joinpilot.hive.table.KeyLookUp;
import io.joinpilot.hive.table.TableRead;
import io.joinpilot.hive.table.TableSize;
import io.joinpilot.plan.JoinNode;
import io.joinpilot.plan.PlanNode;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The join keys of one input: where they come from, and which of them are frequent. */
public final class InputKeys {
  private static final Logger LOG = LoggerFactory.getLogger(InputKeys.class);

  private static final int MOST_BRANCHES_SAMPLED = 8;

  public final List<ExprNodeDesc> keys;
  private final JoinSites sites;
  private final PlanNode source;

  private final boolean[] nullSafe;
  private boolean awaited;
  private @Nullable KeyShares shares;

  /** One for each branch of a union. Found while Hive's plan is still whole. */
  private @Nullable List<Branch> branches;

  InputKeys(JoinSites sites, JoinNode.Input input, boolean @Nullable [] nullSafes) {
    this.sites = sites;
    this.source = input.source;

    keys = input.keys.stream().map(sites.plan.expressions::original).collect(toList());
    nullSafe = nullSafes == null ? new boolean[keys.size()] : Arrays.copyOf(nullSafes, keys.size());
  }

  public boolean[] nullSafe() {
    return nullSafe.clone();
  }

  /** By a sample where one can be taken, or else by the share of NULLs that statistics give. */
  KeyShares shares(DoubleSupplier nulls) {
    if (shares != null) {
      return shares;
    }
    KeyShares sampled = combined(KeyLookUp::shares, TableRead::latestSize);
    KeyShares found = sampled.sampled ? sampled : KeyShares.ofNulls(nulls.getAsDouble());
    awaited = sampled.equals(KeyShares.AWAITED);
    shares = awaited ? null : found;
    return found;
  }

  /** Whether a sample was still being taken when the shares were last asked for. */
  boolean isAwaited() {
    return awaited;
  }

  /** What this or an earlier statement has found, with no look at a file. */
  KeyShares sharesAtHand() {
    return shares == null
        ? combined(KeyLookUp::atHand, read -> read.size(read.filesChecked()))
        : shares;
  }

  /** Empty unless a decision or a warning has asked for them. */
  Optional<KeyShares> sharesIfKnown() {
    return Optional.ofNullable(shares);
  }

  /** The branches of a union count by their sizes. */
  private KeyShares combined(
      Function<KeyLookUp, KeyShares> answer, Function<TableRead, TableSize> size) {
    KeyShares all = KeyShares.UNKNOWN;
    boolean complete = true;
    double rows = 0;
    for (Branch branch : branches()) {
      KeyShares found = branch.lookUp.map(answer).orElse(KeyShares.UNKNOWN);
      complete &= !found.equals(KeyShares.AWAITED);
      found = branch.padded ? new KeyShares(found.frequent, Double.NaN, found.sampled) : found;
      double ofBranch =
          branches().size() == 1
              ? 1
              : Math.min(Long.MAX_VALUE, size.apply(branch.read).rows.likely);
      all = rows == 0 ? found : all.and(found, ofBranch / (rows + ofBranch));
      rows += ofBranch;
    }
    return complete ? all : KeyShares.AWAITED;
  }

  private List<Branch> branches() {
    if (branches == null) {
      List<Origin> origins = origins(keys);
      branches =
          keys.isEmpty() || origins.size() > MOST_BRANCHES_SAMPLED
              ? Collections.emptyList()
              : origins.stream().map(Branch::new).collect(toList());
    }
    return branches;
  }

  /** The scan that the keys of one branch come from. */
  private final class Branch {
    final TableRead read;
    final Optional<KeyLookUp> lookUp;
    final boolean padded;

    Branch(Origin origin) {
      read = sites.plan.table(origin.scan);
      padded = origin.padded;
      lookUp =
          origin.grouped || !sites.surroundings.maySee(read)
              ? Optional.empty()
              : read.keys(origin.expressions, nullSafe, origin.conditions);
    }
  }

  /** Whether a function such as rand() has a part in them, also in an earlier step. */
  public boolean areRandom() {
    return !Functions.areRepeatable(keys)
        || keys.stream()
            .flatMap(key -> origins(Collections.singletonList(key)).stream())
            .anyMatch(origin -> !Functions.areRepeatable(origin.expressions));
  }

  /** Those of SKEWED BY, if it names the key's columns. */
  public Set<Long> declared() {
    Set<Long> digests = new HashSet<>();
    for (Origin origin : origins(keys)) {
      Table table = sites.plan.table(origin.scan).table;
      List<String> declared = Operators.copy(table.getSkewedColNames());
      List<String> columns = origin.expressions.stream().map(InputKeys::columnOf).collect(toList());
      if (!origin.grouped && !declared.isEmpty() && declared.containsAll(columns)) {
        for (List<String> value : table.getSkewedColValues()) {
          try {
            digest(columns.stream().map(c -> value.get(declared.indexOf(c))).collect(toList()))
                .ifPresent(digests::add);
          } catch (IllegalArgumentException e) {
            LOG.debug("JoinPilot passes over a SKEWED BY value that {}", e.getMessage());
          }
        }
      }
    }
    return digests;
  }

  /** The one column that a key is, or is a cast of. */
  private static String columnOf(ExprNodeDesc key) {
    ExprNodeDesc column = FunctionRegistry.isOpCast(key) ? Operators.arguments(key).get(0) : key;
    return column instanceof ExprNodeColumnDesc ? ((ExprNodeColumnDesc) column).getColumn() : "";
  }

  public OptionalLong digest(List<String> value) {
    boolean isNull =
        value.size() == keys.size()
            && IntStream.range(0, keys.size())
                .anyMatch(i -> !nullSafe[i] && value.get(i).equalsIgnoreCase("null"));
    List<TypeInfo> types = keys.stream().map(ExprNodeDesc::getTypeInfo).collect(toList());
    return isNull
        ? OptionalLong.empty()
        : OptionalLong.of(ListedKey.digest(value, types, nullSafe));
  }

  public List<Origin> origins(List<ExprNodeDesc> expressions) {
    return Origin.of(source, expressions, sites.plan.expressions);
  }
}
