<?xml version="1.0" encoding="UTF-8"?>
<!--
  Turns JoinPilot on for a whole HiveServer2. Put joinpilot.jar in Hive's auxlib folder, merge
  these properties into its hive-site.xml, and restart it. Where your file already has one of the
  lists below, add to it: do not replace it.
-->
<configuration>
  <property>
    <name>hive.semantic.analyzer.hook</name>
    <value>io.joinpilot.JoinPilotHook</value>
    <description>Steers joins and logs each plan. A comma-separated list.</description>
  </property>
  <property>
    <name>hive.query.lifetime.hooks</name>
    <value>io.joinpilot.JoinPilotHook</value>
    <description>Logs how each run ended. A comma-separated list.</description>
  </property>

  <property>
    <name>joinpilot.mode</name>
    <value>enforce</value>
    <description>With observe, JoinPilot only reports what it would do; off is the kill switch.</description>
  </property>
  <property>
    <name>joinpilot.log.dir</name>
    <value>${user.home}/joinpilot-log</value>
    <description>
      The decision log, here in the home folder of the server's user. For one that several servers
      share, name a folder such as hdfs:///var/log/joinpilot that this user can write.
    </description>
  </property>
  <!-- To have older days of the log removed. Without this they are kept for ever.
  <property>
    <name>joinpilot.log.retention</name>
    <value>90d</value>
  </property>
  -->
  <!-- Once you have a rule file. Every connection obeys it, and an edit needs no restart.
  <property>
    <name>joinpilot.rules</name>
    <value>/etc/hive/conf/joinpilot-rules.yaml</value>
  </property>
  -->

  <property>
    <name>hive.security.authorization.sqlstd.confwhitelist.append</name>
    <value>joinpilot\.(broadcast|shuffle|spread|hints|auto|console)</value>
    <description>
      Under SQL-standard authorization, the only JoinPilot settings that users may SET. A regular
      expression: join it to an existing one with |.
    </description>
  </property>
  <property>
    <name>hive.conf.restricted.list</name>
    <value>
      hive.semantic.analyzer.hook, hive.query.lifetime.hooks,

      bonecp., hadoop.bin.path, hikari., hikaricp., hive.distcp.privileged.doAs,
      hive.driver.parallel.compilation.global.limit, hive.druid.broker.address.default,
      hive.druid.coordinator.address.default, hive.hook.proto.base-directory,
      hive.iceberg.allow.datafiles.in.table.location.only, hive.privilege.synchronizer,
      hive.privilege.synchronizer.interval, hive.query.max.length, hive.rewrite.data.policy,
      hive.security.authenticator.manager, hive.security.authorization.enabled,
      hive.security.authorization.manager, hive.security.metastore.authenticator.manager,
      hive.security.metastore.authorization.manager, hive.server2.authentication.ldap.Domain,
      hive.server2.authentication.ldap.baseDN, hive.server2.authentication.ldap.customLDAPQuery,
      hive.server2.authentication.ldap.groupClassKey,
      hive.server2.authentication.ldap.groupDNPattern, hive.server2.authentication.ldap.groupFilter,
      hive.server2.authentication.ldap.groupMembershipKey, hive.server2.authentication.ldap.url,
      hive.server2.authentication.ldap.userDNPattern, hive.server2.authentication.ldap.userFilter,
      hive.server2.authentication.ldap.userMembershipKey, hive.server2.csrf.filter.enabled,
      hive.server2.graceful.stop.timeout, hive.server2.service.users,
      hive.server2.xsrf.filter.enabled, hive.spark.client.channel.log.level,
      hive.spark.client.connect.timeout, hive.spark.client.rpc.max.size,
      hive.spark.client.rpc.sasl.mechanisms, hive.spark.client.rpc.server.address,
      hive.spark.client.rpc.server.port, hive.spark.client.rpc.threads,
      hive.spark.client.secret.bits, hive.spark.client.server.connect.timeout,
      hive.users.in.admin.role, hive.zookeeper.ssl.keystore.location,
      hive.zookeeper.ssl.keystore.password, hive.zookeeper.ssl.keystore.type,
      hive.zookeeper.ssl.truststore.location, hive.zookeeper.ssl.truststore.password,
      hive.zookeeper.ssl.truststore.type, spark.home, yarn.bin.path
    </value>
    <description>
      No connection can take the two hooks away. Setting this list replaces Hive's own, so the
      entries after the first line repeat the defaults of Hive 3.1 to 4.2.
    </description>
  </property>
</configuration>
