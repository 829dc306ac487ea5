package io.joinpilot.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.it.fixture.HiveSession;
import io.joinpilot.it.fixture.Project;
import io.joinpilot.it.fixture.Result;
import io.joinpilot.it.fixture.StatementFailed;
import io.joinpilot.it.support.HivePlan;
import io.joinpilot.it.support.Lab;
import io.joinpilot.it.support.OnBothEngines;
import io.joinpilot.it.support.Pilot;
import io.joinpilot.it.support.Told;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * In a copy of the packaged jar, makes the first method that the hook reaches in each class throw,
 * one at a time. With -Dfaults.everywhere=true, every method.
 */
@Tag("slow")
class FaultsIT {
  private static final String SQL =
      "SELECT /*+ SHUFFLE(d3) */ f.id, d1.s, x.n, d3.id FROM f JOIN d1 ON f.k = d1.k AND d1.id > 3"
          + " LEFT JOIN (SELECT k2, count(*) n FROM d2 GROUP BY k2) x ON f.k2 = x.k2"
          + " LEFT JOIN d3 ON f.s = d3.s";

  /** All but the entry points and the guard itself, which hold nothing but the catching. */
  private static final String INSTRUMENTED =
      "io/joinpilot/(lifecycle/(?!JoinSelector)|hive/(?!steer/FaultBarrier)|rewrite/|config/|plan/|estimate/|decide/|join/|udtf/|log/ConsoleLines"
          + "|rules/RuleSet|rules/RuleFile\\.|feedback/History\\.).*class";

  /** Tez's tasks call these, and not the hook, which cannot catch what a task throws. */
  private static final String IN_TASKS =
      "BudgetMonitor\\.(doMemoryMonitoring|getEffectiveThreshold|getMemoryCheckInterval|toString)";

  /** A fault while reading a table's files or the rule file is reported as that. */
  private static final Pattern REPORT =
      Pattern.compile("internal fault|could not be checked|cannot be read");

  @OnBothEngines
  void leaveAStatementThatRunsWithTheRightRows(String engine) throws IOException {
    try (Pilot pilot =
        Pilot.withAddJar(
            Lab.server(),
            Lab.server().connect(),
            engine,
            rewrittenJar(INSTRUMENTED, FaultsIT::instrument))) {
      pilot.set("hive.auto.convert.join.noconditionaltask", false);
      run(pilot, "EXPLAIN " + SQL);
      List<String> whileCompiling = reachedBy(pilot, "EXPLAIN " + SQL);
      List<String> all = reachedBy(pilot, SQL);
      assertThat(all).hasSizeGreaterThan(whileCompiling.size()).hasSizeGreaterThan(200);

      Set<String> plansRun = new HashSet<>();
      List<String> problems = new ArrayList<>();
      Set<String> classes = new HashSet<>();
      for (String method : all) {
        String step = method.replaceAll("\\..*", "") + whileCompiling.contains(method);
        if (!classes.add(step) && !Boolean.getBoolean("faults.everywhere")) {
          continue;
        }
        try {
          // Most faults leave a plan that an earlier one has left, and that has been run.
          if (!whileCompiling.contains(method)
              || plansRun.add(
                  new HivePlan(withFault(pilot, method, "EXPLAIN " + SQL).text()).stableText())) {
            Lab.assertRowsOf(SQL, withFault(pilot, method, SQL).rows());
          }
        } catch (StatementFailed | AssertionError problem) {
          problems.add(method + ": " + problem.getMessage().strip().lines().findFirst().orElse(""));
        }
      }
      assertThat(problems).isEmpty();
      assertThat(plansRun).hasSizeGreaterThan(2);
    }
  }

  /** A jar that asks for a setting by a name that no Hive has stands in for a Hive without it. */
  @Test
  void onAHiveThatLacksWhatSteeringNeedsItSaysSoOnceAndOnlyLogs() throws IOException {
    Path jar =
        rewrittenJar(
            ".*/HiveKeys.class",
            bytes ->
                new String(bytes, ISO_8859_1)
                    .replace("join.reduce.side", "join.absent.side")
                    .getBytes(ISO_8859_1));
    try (Pilot pilot = Pilot.withAddJar(Lab.server(), Lab.server().connect(), "tez", jar)) {
      String stock = pilot.stock(SQL.replace("/*+ SHUFFLE(d3) */", "")).stableText();

      Told first = pilot.explain(SQL);
      Told second = pilot.explain(SQL);

      assertThat(first.plan().warnings)
          .singleElement()
          .asString()
          .contains("this Hive lacks", "absent.side");
      assertThat(second.plan().warnings).isEmpty();
      assertThat(second.hivePlan().stableText()).isEqualTo(stock);
      assertThat(second.outcomes()).containsExactly("hint shuffle d3 refused");
    }
  }

  /**
   * A known rule file is looked at only every few seconds. With a new one each time, what a
   * statement reaches does not depend on the clock.
   */
  private static Result run(Pilot pilot, String sql) {
    pilot.rules("name: small, when: { table: d1, memory: '< 1MB' }, then: broadcast");
    return pilot.hive().run(sql);
  }

  private static Result withFault(Pilot pilot, String method, String sql) {
    HiveSession hive = pilot.hive();
    hive.set("system:fault.at", method);
    Result result = run(pilot, sql);
    long reports = Told.lines(result.console()).stream().filter(REPORT.asPredicate()).count();
    assertThat(reports)
        .as("reports of the fault")
        .isEqualTo("thrown".equals(hive.get("system:fault.at")) ? 1 : 0);
    return result;
  }

  private static List<String> reachedBy(Pilot pilot, String sql) {
    HiveSession hive = pilot.hive();
    hive.set("system:fault.reached", "-");
    hive.set("system:fault.at", "none");
    run(pilot, sql);
    hive.set("system:fault.at", "off");
    List<String> methods =
        List.of(Objects.requireNonNull(hive.get("system:fault.reached")).trim().split(" +"));
    return methods.stream().skip(1).filter(method -> !method.matches(IN_TASKS)).toList();
  }

  private static Path rewrittenJar(String classes, UnaryOperator<byte[]> rewrite)
      throws IOException {
    Path copy = Files.createTempFile(Lab.server().root(), "faulty", ".jar");
    try (ZipFile jar = new ZipFile(Project.pluginJar().toFile());
        ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(copy))) {
      for (ZipEntry entry : Collections.list(jar.entries())) {
        try (InputStream in = jar.getInputStream(entry)) {
          out.putNextEntry(new ZipEntry(entry.getName()));
          out.write(
              entry.getName().matches(classes)
                  ? rewrite.apply(in.readAllBytes())
                  : in.readAllBytes());
        }
      }
    }
    return copy;
  }

  private static byte[] instrument(byte[] original) {
    ClassReader reader = new ClassReader(original);
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    reader.accept(
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String type, String signature, String[] thrown) {
            MethodVisitor method = super.visitMethod(access, name, type, signature, thrown);
            if ((access & Opcodes.ACC_SYNTHETIC) != 0) {
              return method;
            }
            return new MethodVisitor(Opcodes.ASM9, method) {
              @Override
              public void visitCode() {
                super.visitCode();
                visitLdcInsn(
                    reader.getClassName().replaceAll(".*/", "").replace('$', '_') + "." + name);
                visitMethodInsn(
                    Opcodes.INVOKESTATIC,
                    "io/joinpilot/it/extras/FaultInjector",
                    "enter",
                    "(Ljava/lang/String;)V",
                    false);
              }
            };
          }
        },
        0);
    return writer.toByteArray();
  }
}
