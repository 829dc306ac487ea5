package io.joinpilot.hive.table;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.metadata.AuthorizationException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.security.authorization.Privilege;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthzContext;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveOperationType;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HivePrivilegeObject;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HivePrivilegeObject.HivePrivilegeObjectType;
import org.apache.hadoop.hive.ql.session.SessionState;

/**
 * Asks Hive's authorizer what the user may read. Hooks run before authorization, and a view lets a
 * user join tables that are denied to them.
 */
public final class Access {
  private final boolean enforced;
  private final String command;
  private final Map<List<Object>, Boolean> answers = new HashMap<>();

  public Access(Configuration conf, String command) {
    this.enforced = conf.getBoolean("hive.security.authorization.enabled", false);
    this.command = command;
  }

  public boolean isEnforced() {
    return enforced;
  }

  public boolean maySee(TableRead read) {
    return maySee(read.table, read.columns) && read.sizedFrom.stream().allMatch(this::maySee);
  }

  public boolean maySee(Table whole) {
    return maySee(whole, Utilities.getColumnNamesFromFieldSchema(whole.getCols()));
  }

  private boolean maySee(Table table, List<String> columns) {
    return !enforced
        || table.isTemporary()
        || table.isMaterializedTable()
        || answers.computeIfAbsent(
            Arrays.asList(table.getDbName(), table.getTableName(), columns),
            key -> ask(table, columns));
  }

  private boolean ask(Table table, List<String> columns) {
    SessionState session = SessionState.get();
    try {
      if (!session.isAuthorizationModeV2()) {
        session.getAuthorizer().authorize(table, new Privilege[] {Privilege.SELECT}, null);
        return true;
      }
      HivePrivilegeObject object =
          new HivePrivilegeObject(
              HivePrivilegeObjectType.TABLE_OR_VIEW,
              table.getDbName(),
              table.getTableName(),
              null,
              columns,
              null);
      HiveAuthzContext.Builder context = new HiveAuthzContext.Builder();
      context.setUserIpAddress(session.getUserIpAddress());
      context.setCommandString(command);
      session
          .getAuthorizerV2()
          .checkPrivileges(
              HiveOperationType.QUERY,
              new ArrayList<>(Collections.singletonList(object)),
              new ArrayList<>(),
              context.build());
      return true;
    } catch (HiveException | AuthorizationException denied) {
      return false;
    }
  }
}
