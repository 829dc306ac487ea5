package io.joinpilot.rules;

import io.joinpilot.join.Words;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/**
 * Builds nodes from YAML events, without recursion, and stops at the first event past a limit.
 * Depth and size are counted as if aliases were written out, so the tree is safe to walk.
 */
final class YamlTree {
  private static final int MAX_DEPTH = 16;
  private static final int MAX_EXPANDED_CHARACTERS = 4_000_000;
  private static final String QUOTE_IT = "put quotes around a value that starts with > or *";
  private static final Pattern UNQUOTED = Pattern.compile("[:,\\[-] *+[>*]");

  private final String file;
  private final String text;
  private final Deque<Subtree> open = new ArrayDeque<>();
  private final Map<Anchor, Subtree> anchors = new HashMap<>();
  private @Nullable Node root;
  private int line = 1;
  private long characters;

  private YamlTree(String file, String text) {
    this.file = file;
    this.text = text;
  }

  /**
   * @param mayQuote tells from the part read so far whether a message may repeat the parser's
   *     words, which can hold pieces of the text
   */
  static Node read(String file, String text, Predicate<Node> mayQuote) throws RuleFileException {
    YamlTree tree = new YamlTree(file, text);
    // One buffer for all: the library copies a long token each time that it refills.
    LoadSettings settings = LoadSettings.builder().setBufferSize(text.length() + 2).build();
    try {
      for (Event event : new Parse(settings).parseString(text)) {
        tree.accept(event);
      }
    } catch (MarkedYamlEngineException e) {
      throw tree.syntaxFault(e, tree.root != null && mayQuote.test(tree.root));
    } catch (ReaderException e) {
      long breaks = text.codePoints().limit(e.getPosition()).filter(c -> c == '\n').count();
      throw new RuleFileException(
          file,
          (int) breaks + 1,
          "has a control character; save it as UTF-8, or as UTF-16 with a byte order mark");
    } catch (YamlEngineException | IllegalArgumentException e) {
      throw tree.fault("not valid YAML");
    }
    if (tree.root == null) {
      throw new RuleFileException(file, 1, "is empty; a rule file has 'version: 1' and 'rules:'");
    }
    return tree.root;
  }

  private void accept(Event event) throws RuleFileException {
    line = event.getStartMark().map(YamlTree::lineOf).orElse(line);
    switch (event.getEventId()) {
      case MappingStart:
        begin((NodeEvent) event, Node.Shape.MAP, "");
        break;
      case SequenceStart:
        begin((NodeEvent) event, Node.Shape.LIST, "");
        break;
      case MappingEnd:
      case SequenceEnd:
        end();
        break;
      case Scalar:
        scalar((ScalarEvent) event);
        break;
      case Alias:
        alias((AliasEvent) event);
        break;
      default:
        break;
    }
  }

  private void scalar(ScalarEvent event) throws RuleFileException {
    String value = Spelling.tidy(event.getValue());
    if (value.isEmpty() && event.getScalarStyle() == ScalarStyle.FOLDED) {
      throw fault(QUOTE_IT);
    }
    if (event.getTag().filter(tag -> tag.startsWith("!")).isPresent()) {
      // YAML would drop "!admin" from "user: !admin bob" in silence.
      throw fault("a value cannot start with !; conditions have no negation");
    }
    boolean blank = value.isEmpty() && event.isPlain();
    // A closing "---" starts a document with nothing in it.
    if (!blank || !open.isEmpty()) {
      begin(event, blank ? Node.Shape.BLANK : Node.Shape.TEXT, value);
      end();
    }
  }

  private void alias(AliasEvent event) throws RuleFileException {
    Subtree target = anchors.get(event.getAlias());
    if (target == null) {
      throw fault("an alias with no finished anchor before it; " + QUOTE_IT);
    }
    attach(target.node, target.height, target.size);
    raiseParent(target);
  }

  private void begin(NodeEvent event, Node.Shape shape, String value) throws RuleFileException {
    Subtree subtree =
        new Subtree(new Node(file, line, shape, value), event.getAnchor(), characters);
    attach(subtree.node, 1, value.length() + 1L);
    open.push(subtree);
  }

  private void end() {
    Subtree subtree = open.pop();
    subtree.size = characters - subtree.charactersBefore;
    subtree.anchor.ifPresent(anchor -> anchors.put(anchor, subtree));
    raiseParent(subtree);
  }

  private void raiseParent(Subtree child) {
    Subtree parent = open.peek();
    if (parent != null) {
      parent.height = Math.max(parent.height, child.height + 1);
    }
  }

  private void attach(Node node, int height, long size) throws RuleFileException {
    characters += size;
    if (open.size() + height > MAX_DEPTH) {
      throw fault("nested more than " + MAX_DEPTH + " levels deep");
    }
    if (characters > MAX_EXPANDED_CHARACTERS) {
      throw fault("its aliases expand to more than " + Words.bytes(MAX_EXPANDED_CHARACTERS));
    }
    Subtree parent = open.peek();
    if (parent != null) {
      parent.node.children().add(node);
    } else if (root == null) {
      root = node;
    } else {
      throw fault("a second YAML document; a rule file has one");
    }
  }

  private RuleFileException syntaxFault(MarkedYamlEngineException e, boolean mayQuote) {
    // An unquoted ">5" starts a block of text, which the parser gives up on only further down.
    boolean inBlock = e.getContext() != null && e.getContext().contains("block scalar");
    line = (inBlock ? e.getContextMark() : e.getProblemMark()).map(YamlTree::lineOf).orElse(line);
    StringBuilder cause = new StringBuilder("not valid YAML");
    if (mayQuote) {
      cause.append(": ").append(Spelling.tidy(e.getProblem()));
      e.getContextMark()
          .map(YamlTree::lineOf)
          .filter(start -> start != line && e.getContext() != null)
          .ifPresent(start -> cause.append(" (" + e.getContext() + " from line " + start + ")"));
    }
    String[] lines = text.split("\r\n|\r|\n", line + 1);
    String faulty = line <= lines.length ? lines[line - 1] : "";
    if (UNQUOTED.matcher(faulty).find()) {
      cause.append("; ").append(QUOTE_IT);
    } else if (faulty.contains("\t")) {
      cause.append("; use spaces, not tabs");
    } else if (faulty.startsWith("```")) {
      cause.append("; remove the Markdown fence");
    }
    return fault(cause.toString());
  }

  private RuleFileException fault(String cause) {
    return new RuleFileException(file, line, cause);
  }

  private static int lineOf(Mark mark) {
    return mark.getLine() + 1;
  }

  private static final class Subtree {
    final Node node;
    final Optional<Anchor> anchor;
    final long charactersBefore;
    int height = 1;
    long size;

    Subtree(Node node, Optional<Anchor> anchor, long charactersBefore) {
      this.node = node;
      this.anchor = anchor;
      this.charactersBefore = charactersBefore;
    }
  }
}
