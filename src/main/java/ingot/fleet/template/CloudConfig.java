package ingot.fleet.template;

import ingot.fleet.QuotedYaml;
import ingot.fleet.syntax.DocumentText;
import ingot.fleet.syntax.InvalidValue;
import ingot.fleet.syntax.Node;
import ingot.fleet.syntax.NodeComposer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.scanner.ScannerImpl;
import org.yaml.snakeyaml.tokens.ScalarToken;
import org.yaml.snakeyaml.tokens.TagToken;
import org.yaml.snakeyaml.tokens.Token;

/**
 * The draft of a cloud-config, read as YAML.
 *
 * @param outline the draft, or its {@link Jinja#outline} if it has Jinja
 */
record CloudConfig(String outline, Node.Mapping root) {
    private static final String FINAL_MODULES = "cloud_final_modules";

    private static final Pattern SHELL = Pattern.compile("(/usr)?(/bin/)?(sh|bash|dash|su|runuser)");
    private static final Map<String, String> TYPES = Map.of(
            "int", "-?(0[0-7]*|[1-9]\\d*)",
            "float", "-?\\d+(\\.\\d+)?",
            "bool", "(?i)true|false|yes|no|on|off");

    /** Reads an outline in which Jinja's branches may repeat a key. Returns null if it is no YAML mapping even so. */
    static @Nullable CloudConfig readRoughly(String outline) {
        try {
            return NodeComposer.compose(new DocumentText(1, outline)).root() instanceof Node.Mapping root
                    ? new CloudConfig(outline, root)
                    : null;
        } catch (InvalidValue e) {
            return null;
        }
    }

    static CloudConfig read(String outline) {
        if (NodeComposer.flawless(new DocumentText(1, outline), NodeComposer.Limits.OURS) instanceof Node.Mapping root)
            return new CloudConfig(outline, root);
        throw new InvalidValue("#cloud-config must be followed by a YAML mapping; write 'key: value' lines");
    }

    /** Throws an {@link InvalidValue} if the config would keep ingot's script from running at every boot. */
    void checkCallHome() {
        Node.Entry modules = root.entries().get(FINAL_MODULES);
        if (modules == null || items(FINAL_MODULES).anyMatch(CloudConfig::runsBootScripts)) return;
        throw new InvalidValue(
                modules.line(),
                FINAL_MODULES + " replaces the image's list, and without scripts-per-boot the host never calls ingot;"
                        + " add the item scripts-per-boot, or remove the key");
    }

    /** A module is listed by its name, as [NAME, FREQUENCY], or as a mapping with those two. */
    private static boolean runsBootScripts(Node module) {
        List<String> words = module instanceof Node.Mapping mapping
                ? List.of(mapping.text("name"), mapping.text("frequency"))
                : texts(module instanceof Node.Sequence list ? list.items().stream() : Stream.of(module))
                        .toList();
        return !words.isEmpty()
                && words.get(0).strip().matches("(cc_)?scripts[-_]per[-_]boot")
                && (words.size() == 1 || !words.get(1).startsWith("once"));
    }

    /** Returns what the config does to the default user, to whom cloud-init gives the Profile's keys. */
    UserData.DefaultUser defaultUser() {
        boolean dropsKeys = root.get("allow_public_ssh_keys") != null && root.get("ssh_authorized_keys") != null;
        Node users = root.get("users");
        if (users == null) return dropsKeys ? UserData.DefaultUser.UNKNOWN : UserData.DefaultUser.KEPT;
        boolean listed = users instanceof Node.Sequence list
                ? list.items().stream().anyMatch(CloudConfig::isDefaultUser)
                : users instanceof Node.Mapping byName ? byName.get("default") != null : isDefaultUser(users);
        if (!listed) return UserData.DefaultUser.LEFT_OUT;
        return dropsKeys ? UserData.DefaultUser.UNKNOWN : UserData.DefaultUser.LISTED;
    }

    private static boolean isDefaultUser(Node user) {
        return user instanceof Node.Mapping mapping
                ? Set.of("", "default").contains(mapping.text("name"))
                : texts(Stream.of(user)).anyMatch(names -> names.matches("(.*,)? *default *(,.*)?"));
    }

    /** Writes each scalar that has a mark again, as a quoted string with the value in it. All else stays as typed. */
    String fill(String draft, Marks marks) {
        if (!Marks.in(draft)) return draft;
        Map<String, String> commands = filledCommands(marks);
        var filled = new StringBuilder();
        int done = 0;
        var scanner = new ScannerImpl(new StreamReader(outline), new LoaderOptions());
        String type = null;
        while (!scanner.checkToken(Token.ID.StreamEnd)) {
            Token token = scanner.getToken();
            if (token instanceof ScalarToken scalar && Marks.in(scalar.getValue())) {
                if (type != null) checkType(type, scalar.getValue(), marks);
                int start = outline.offsetByCodePoints(0, scalar.getStartMark().getIndex());
                int last = outline.offsetByCodePoints(0, scalar.getEndMark().getIndex());
                // A block takes in the blank lines after it, and in an outline those may stand for Jinja's statements.
                int end = start + outline.substring(start, last).stripTrailing().length();
                boolean cut = !outline.regionMatches(end, draft, end, last - end);
                if (!cut) end = last;
                filled.append(between(draft, done, start, marks));
                String typed = draft.substring(start, end);
                if (outline.startsWith(typed, start)) {
                    String text = scalar.getValue();
                    if (cut) text = text.stripTrailing() + (text.endsWith("\n") ? "\n" : "");
                    String value = commands.get(scalar.getValue());
                    if (value == null) value = filled(text, marks);
                    // Jinja must not take a value's braces for its own.
                    filled.append(QuotedYaml.quote(value).replace("{", "\\x7b"));
                    // A block scalar includes its last line break.
                    if (typed.endsWith("\n")) filled.append('\n');
                } else filled.append(marks.fill(typed, (mark, index) -> besideJinja(mark)));
                done = end;
            }
            if (token instanceof TagToken tag) type = tag.getValue().getSuffix();
            else if (token.getTokenId() != Token.ID.Anchor) type = null;
        }
        return filled + between(draft, done, draft.length(), marks);
    }

    private static String filled(String text, Marks marks) {
        return text.startsWith("#!") ? ShellValues.fillScript(text, marks) : marks.fill(text);
    }

    /** Returns the filled text of each scalar that a shell runs. cloud-init joins a list's commands into one script. */
    private Map<String, String> filledCommands(Marks marks) {
        Map<String, String> filled = new HashMap<>();
        for (String key : List.of("bootcmd", "runcmd")) {
            filled.putAll(ShellValues.fillLines(texts(items(key)).toList(), marks));
            for (Node item : items(key).toList()) {
                List<String> words = item instanceof Node.Sequence list
                        ? texts(list.items().stream()).toList()
                        : List.of();
                boolean shell = false;
                for (int i = 1; i < words.size(); i++) {
                    shell |= SHELL.matcher(words.get(i - 1)).matches();
                    if (shell && words.get(i - 1).matches("-\\w*c"))
                        filled.put(words.get(i), ShellValues.fill(words.get(i), marks));
                }
            }
        }
        return filled;
    }

    /** cloud-init drops the whole config if one value does not fit its tag. */
    private static void checkType(String type, String text, Marks marks) {
        String form = TYPES.get(type);
        if (form != null && !marks.fill(text).matches(form))
            marks.fill(text, (mark, index) -> {
                throw mark.refusal("is not of the type !!" + type
                        + ", or is a secret, which can't be checked; correct it, or remove the type");
            });
    }

    /** Fills text that is outside all scalars. A mark there is in a comment, or else in Jinja's code. */
    private String between(String draft, int start, int end, Marks marks) {
        return marks.fill(
                draft.substring(start, end),
                (mark, index) -> outline.startsWith(mark.word(), start + index) ? "" : besideJinja(mark));
    }

    private static String besideJinja(Marks.Mark mark) {
        return mark.unquoted("beside Jinja's code", "give it a YAML value that has no Jinja in it");
    }

    private Stream<Node> items(String key) {
        return root.get(key) instanceof Node.Sequence list ? list.items().stream() : Stream.of();
    }

    private static Stream<String> texts(Stream<Node> nodes) {
        return nodes.flatMap(node -> node instanceof Node.Scalar scalar ? Stream.of(scalar.text()) : Stream.of());
    }
}
