package io.joinpilot.it.extras;

import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.security.HiveAuthenticationProvider;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAccessControlException;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthorizer;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthorizerFactory;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthzSessionContext;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveMetastoreClientFactory;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HivePrivilegeObject;
import org.jspecify.annotations.Nullable;

/**
 * An authorizer with policies of the kind that Ranger has. The user "guest" may not read the table
 * "secret", and of the table "masked" sees the rows with k up to 2, with the column v masked.
 */
public final class PolicyAuthorizer implements HiveAuthorizerFactory {
  @Override
  public HiveAuthorizer createHiveAuthorizer(
      HiveMetastoreClientFactory metastore,
      HiveConf conf,
      HiveAuthenticationProvider authenticator,
      HiveAuthzSessionContext session) {
    return (HiveAuthorizer)
        Proxy.newProxyInstance(
            HiveAuthorizer.class.getClassLoader(),
            new Class<?>[] {HiveAuthorizer.class},
            (proxy, method, arguments) ->
                answer(method, arguments, "guest".equals(authenticator.getUserName())));
  }

  private static @Nullable Object answer(Method method, Object[] arguments, boolean guest)
      throws HiveAccessControlException {
    switch (method.getName()) {
      case "checkPrivileges":
        if (guest
            && objects(arguments[1]).stream().anyMatch(o -> "secret".equals(o.getObjectName()))) {
          throw new HiveAccessControlException("Permission denied: secret");
        }
        return null;
      case "needTransform":
        return guest;
      case "applyRowFilterAndColumnMasking":
        List<HivePrivilegeObject> masked = objects(arguments[1]);
        masked.removeIf(table -> !"masked".equals(table.getObjectName()));
        masked.forEach(PolicyAuthorizer::mask);
        return masked;
      case "filterListCmdObjects":
        return arguments[0];
      default:
        return null;
    }
  }

  private static void mask(HivePrivilegeObject table) {
    List<String> cells = new ArrayList<>(table.getColumns());
    cells.replaceAll(column -> column.equals("v") ? "'***'" : column);
    table.setCellValueTransformers(cells);
    table.setRowFilterExpression("k <= 2");
  }

  private static List<HivePrivilegeObject> objects(@Nullable Object list) {
    List<HivePrivilegeObject> objects = new ArrayList<>();
    if (list != null) {
      ((List<?>) list).forEach(object -> objects.add((HivePrivilegeObject) object));
    }
    return objects;
  }
}
