package io.joinpilot.rules;

import static io.joinpilot.rules.Fixtures.file;
import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.join.Action;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class RuleFileTest {
  private final AtomicLong clock = new AtomicLong();
  private final RuleFile ruleFile = new RuleFile(clock::get);
  private final Source source = new Source();

  @Test
  void seesAnEditWithinTwoSeconds() {
    assertThat(action(after(0))).isEqualTo(Action.STREAM);
    source.save(file("keep"));
    assertThat(action(after(1999))).isEqualTo(Action.STREAM);
    assertThat(source.looks).isOne();
    assertThat(action(after(1))).isEqualTo(Action.KEEP);
  }

  @Test
  void seesAnEditThatLeavesTheVersionAsItWas() {
    after(0);
    source.text = file("reject");
    assertThat(action(after(2000))).isEqualTo(Action.REJECT);
  }

  @Test
  void stopsReadingAnUnchangedFileAndKeepsItsRules() {
    RuleSet first = after(0).rules();
    for (int i = 0; i < 5; i++) {
      assertThat(after(2000).rules()).isSameAs(first);
    }
    assertThat(source.reads).isEqualTo(2);
  }

  @Test
  void keepsTheLastGoodRulesAndSaysSoUntilTheFileIsMended() {
    after(0);
    source.save(file("kep"));
    for (int i = 0; i < 3; i++) {
      Loaded loaded = after(2000);
      assertThat(action(loaded)).isEqualTo(Action.STREAM);
      assertThat(loaded.problem().orElseThrow())
          .startsWith("r.yaml:3: ")
          .endsWith("The last good rules stay in force.");
    }
    source.save(file("keep"));
    assertThat(after(2000).problem()).isEmpty();
    assertThat(action(after(0))).isEqualTo(Action.KEEP);
  }

  @Test
  void outlivesAFileThatComesAndGoes() {
    source.missing = true;
    assertThat(after(0).rules().rules()).isEmpty();
    assertThat(after(0).problem())
        .contains("r.yaml: cannot be read: no such file. No rules from this file apply.");
    source.missing = false;
    assertThat(after(2000).problem()).isEmpty();
    source.missing = true;
    assertThat(after(2000).problem().orElseThrow()).contains("no such file", "last good rules");
    assertThat(action(after(0))).isEqualTo(Action.STREAM);
    source.missing = false;
    assertThat(after(2000).problem()).isEmpty();
  }

  @Test
  void othersGetTheLastRulesWhileOneThreadReloads() {
    after(0);
    source.save(file("keep"));
    List<Action> meanwhile = new ArrayList<>();
    source.onOpen =
        () ->
            meanwhile.add(
                action(
                    CompletableFuture.supplyAsync(() -> after(0))
                        .orTimeout(1, TimeUnit.MINUTES)
                        .join()));
    assertThat(action(after(2000))).isEqualTo(Action.KEEP);
    assertThat(meanwhile).containsExactly(Action.STREAM);
  }

  private Loaded after(long millis) {
    clock.addAndGet(TimeUnit.MILLISECONDS.toNanos(millis));
    return ruleFile.current(source);
  }

  private static Action action(Loaded loaded) {
    return loaded.rules().rules().get(0).action();
  }

  private static final class Source implements RuleSource {
    String text = file("stream");
    Runnable onOpen = () -> {};
    boolean missing;
    int saves;
    int looks;
    int reads;

    void save(String edited) {
      text = edited;
      saves++;
    }

    @Override
    public String name() {
      return "r.yaml";
    }

    @Override
    public String version() throws IOException {
      looks++;
      if (missing) {
        throw new NoSuchFileException(name());
      }
      return String.valueOf(saves);
    }

    @Override
    public InputStream open() {
      reads++;
      onOpen.run();
      return new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8));
    }
  }
}
