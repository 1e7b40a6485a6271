package ingot.simulation.world;

import ingot.decide.plan.Plan;
import ingot.decide.record.ForgetRules;
import ingot.fleet.Answer;
import ingot.fleet.DesiredState;
import ingot.fleet.read.FleetReader;
import ingot.fleet.source.SourceFile;
import ingot.git.Changes;
import ingot.status.Reason;
import ingot.status.file.DecisionFiles;
import ingot.status.file.FleetFile;
import ingot.status.file.HostFile;
import ingot.status.file.RecordSignature;
import ingot.status.file.StatusFiles;
import ingot.status.host.HostRecord;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The operator, who runs {@code plan} before each push, and makes mistakes all the same. */
public final class Person {
    /** The Fleet's {@code timeouts.shutdown}. */
    public static final long SHUTDOWN = 4 * World.MINUTE;
    /** The Fleet's {@code timeouts.install}. */
    public static final long INSTALL = 5 * World.MINUTE;

    private final World world;
    private final Forge forge;
    private final Map<String, HostRecord> alreadyRead = new HashMap<>();
    public final List<Forge.Commit> history = new ArrayList<>();
    public String onFailure = "exclude";
    public int confirmAbove = 2;
    public String network = "cidr: 192.0.2.0/24";
    public String powerCheckEvery = "60s";
    public String joinTimeouts = "join: 4m, clusterReady: 5m";
    /** The declared cluster, or null if there is none. A change to this field is pushed with the next edit. */
    public ClusterWish cluster;
    /** The settings for all hosts. A change to this field is pushed with the next edit. */
    public Terms terms = new Terms();

    Person(World world) {
        this.world = world;
        this.forge = world.forge;
    }

    public static SortedMap<String, SourceFile> filesOf(Forge.Commit commit) {
        return commit == null ? Collections.emptySortedMap() : commit.files;
    }

    public SortedMap<String, HostRecord> records(SortedMap<String, SourceFile> files) {
        SortedMap<String, HostRecord> records = new TreeMap<>();
        StatusFiles.below(HostFile.FOLDER, files).forEach((path, file) -> {
            String name = HostFile.nameAt(path);
            records.put(
                    name,
                    alreadyRead.computeIfAbsent(
                            Forge.text(file),
                            text -> HostFile.read(name, text, RecordSignature.unchecked())
                                    .file()
                                    .record()));
        });
        return records;
    }

    /** Returns the hosts' documents on the main branch, by the number of their files. */
    public SortedMap<Integer, Wish> wishes() {
        return forge.main() == null
                ? Collections.emptySortedMap()
                : forge.main().intent.wishes();
    }

    public Plan plan() {
        return forge.main().intent.plan();
    }

    public void change(Consumer<Terms> change) {
        change.accept(terms);
        world.stirred("the terms are " + terms);
        edit(wishes -> {});
    }

    Image image(String digest) {
        return history.stream()
                .map(commit -> commit.intent.terms().image)
                .filter(image -> image.digest().equals(digest))
                .findFirst()
                .orElseThrow();
    }

    public void edit(int slot, Consumer<Wish> change) {
        edit(wishes -> change.accept(wishes.get(slot)));
    }

    public void edit(Consumer<SortedMap<Integer, Wish>> change) {
        SortedMap<Integer, Wish> wishes = new TreeMap<>();
        wishes().forEach((slot, wish) -> wishes.put(slot, wish.copy()));
        change.accept(wishes);
        wishes.values().stream().filter(wish -> wish.withoutMac).forEach(wish -> wish.macOf = wish.bmcOf);
        SortedMap<String, SourceFile> files = new TreeMap<>(filesOf(forge.main()));
        files.keySet().removeIf(path -> path.startsWith("hosts/"));
        wishes.forEach(
                (slot, wish) -> files.put("hosts/" + slot + ".yaml", Forge.file(wish.yaml(slot, world.servers))));
        files.put("profile.yaml", Forge.file(terms.profile()));
        if (terms.userData != null) files.put("user-data", Forge.file(terms.userData));
        files.put("fleet.yaml", Forge.file(fleet()));
        if (cluster != null) cluster.files(terms).forEach((path, text) -> files.put(path, Forge.file(text)));
        push(files, wishes, "declares " + wishes.values());
    }

    private String fleet() {
        return """
                apiVersion: ingot/v1
                kind: Fleet
                metadata: {name: fleet}
                spec: {%s, networks: [{%s%s}], onFailure: %s, retries: 1, maxInstalling: 3, confirmAbove: %d, powerCheckEvery: %s, maintenanceWindows: [%s], timeouts: {bmc: 3m, networkBoot: 3m, install: %dms, firstBoot: 3m, firmware: 12m, shutdown: %dms, %s}}
                """.formatted(
                        terms.fleet(),
                        network,
                        terms.networkBoot ? ", pool: 192.0.2.100-192.0.2.103" : "",
                        onFailure,
                        confirmAbove,
                        powerCheckEvery,
                        terms.windows.stream().map(Terms.Window::yaml).collect(Collectors.joining(", ")),
                        INSTALL,
                        SHUTDOWN,
                        joinTimeouts);
    }

    /**
     * Restores the documents of an earlier commit, including its confirmations, and leaves the daemon's files alone.
     */
    public void revertTo(Forge.Commit earlier) {
        Predicate<String> daemons = path -> path.startsWith("status/") || path.startsWith(DecisionFiles.EXCLUSIONS);
        SortedMap<String, SourceFile> files = new TreeMap<>(earlier.files);
        files.keySet().removeIf(daemons);
        forge.main().files.forEach((path, file) -> {
            if (daemons.test(path)) files.put(path, file);
        });
        terms = earlier.intent.terms().copy();
        push(files, earlier.intent.wishes(), "reverts to " + earlier.id);
    }

    public void forcePush(Forge.Commit earlier) {
        terms = earlier.intent.terms().copy();
        Map<Integer, Forge.Ask> asks = asks(earlier.files, earlier.intent.wishes());
        // No plan can see a status that the push removes, but a daemon that still has its journal acts on that status.
        // So the plan for the newest status also counts as shown.
        Forge.Intent byNewestStatus = intent(earlier.files, earlier.intent.wishes(), asks);
        forge.branches.put(Forge.MAIN, earlier);
        Forge.Intent intent = intent(earlier.files, earlier.intent.wishes(), asks);
        forge.branches.put(Forge.MAIN, earlier.parent);
        Forge.Commit again = forge.commit(Forge.MAIN, earlier.files, intent, earlier.lastWritten == earlier);
        world.oracle.consents.planned(byNewestStatus);
        world.stirred("a person force-pushes " + earlier.id + " as " + again.id + ": "
                + again.intent.wishes().values());
    }

    public void emptyRepository() {
        push(new TreeMap<>(), new TreeMap<>(), "deletes everything");
    }

    public void deleteStatus() {
        decide(
                new Changes(
                        Map.of(),
                        Set.copyOf(StatusFiles.below("status/", statusFiles()).keySet())),
                "deletes status/");
    }

    /** Edits the status by hand, so that every record says that its host was never installed. */
    public void forgeStatus() {
        Map<String, String> edited = new HashMap<>();
        StatusFiles.below("status/", statusFiles())
                .forEach((path, file) -> edited.put(
                        path,
                        Forge.text(file)
                                .replaceAll("(?m)^  install:\n(    .*\n)*", "")
                                .replaceAll("(?m)^  reinstall: \\d+", "  reinstall: 0")
                                .replaceAll("(?m)^  (sequence|epoch): \\d+", "  $1: 999")));
        decide(new Changes(edited, Set.of()), "edits status/");
    }

    public void exclude(String host) {
        wishes().values().stream()
                .filter(wish -> wish.name.equals(host))
                .forEach(wish -> world.clusterOracle.excludedByHand(world.serverOf(wish)));
        String text = DecisionFiles.exclusion(host, null, Reason.EXCLUDED_BY_HAND, "", world.clock.now());
        decide(new Changes(Map.of(DecisionFiles.exclusionPath(host), text), Set.of()), "excludes " + host);
    }

    /** Commits a file of the person's own to the branch that has the status. */
    public void write(String path, String text) {
        decide(new Changes(Map.of(path, text), Set.of()), "writes " + path);
    }

    public void readmitAll() {
        Set<String> onMain = Set.copyOf(
                StatusFiles.below(DecisionFiles.EXCLUSIONS, forge.main().files).keySet());
        touch(new Changes(Map.of(), onMain));
        if (!onMain.isEmpty())
            push(
                    Forge.changed(forge.main(), new Changes(Map.of(), onMain)),
                    wishes(),
                    "readmits " + new TreeSet<>(onMain));
        Set<String> paths = Set.copyOf(
                StatusFiles.below(DecisionFiles.EXCLUSIONS, statusFiles()).keySet());
        if (!paths.isEmpty()) decide(new Changes(Map.of(), paths), "readmits " + new TreeSet<>(paths));
    }

    /** Does what {@code ingot forget --all} does, for the hosts that it does not refuse. Returns those hosts. */
    public List<String> forget() {
        Forge.Commit tip = forge.branches.get(world.statusBranch);
        if (tip == null || tip.lastWritten == null) return List.of();
        SortedMap<String, HostRecord> records = records(tip.lastWritten.files);
        DesiredState desired = FleetReader.read(StatusFiles.sources(forge.main().files, tip.files));
        List<String> hosts = records.keySet().stream()
                .filter(name -> ForgetRules.obstacle(desired, records, name) == null)
                .toList();
        Map<String, String> requests = new HashMap<>();
        for (String host : hosts) {
            requests.put(
                    DecisionFiles.answerPath(host),
                    DecisionFiles.forgetting(host, ForgetRules.digest(records.get(host))));
            world.oracle.past.askedToForget(host);
        }
        if (!hosts.isEmpty()) decide(new Changes(requests, Set.of()), "forgets " + hosts);
        return hosts;
    }

    public void retry(Collection<String> hosts) {
        answer(Answer.Choice.RETRY, hosts);
    }

    public void answer(Answer.Choice choice, Collection<String> hosts) {
        Map<String, String> answers = new HashMap<>();
        hosts.forEach(host ->
                answers.put(DecisionFiles.answerPath(host), DecisionFiles.answer(host, choice, world.clock.now())));
        if (!hosts.isEmpty()) decide(new Changes(answers, Set.of()), "answers " + choice + " for " + hosts);
    }

    /** Returns what {@code plan} shows for the repository as it is now. */
    public Plan planNow() {
        return intent(forge.main().files, wishes()).plan();
    }

    /** Confirms every step that {@code plan} now shows as held. Returns whether the plan had a confirmation to give. */
    public boolean confirm() {
        Plan plan = planNow();
        return confirm(
                plan.confirmation(),
                plan.steps().stream().filter(Plan.Step::held).toList());
    }

    /** Confirms only this host's held step. Returns whether the host had one. */
    public boolean confirm(String host) {
        return planNow().steps().stream()
                .filter(step -> step.held() && step.host().equals(host))
                .findFirst()
                .map(step -> confirm(step.confirmation(), List.of(step)))
                .orElse(false);
    }

    private boolean confirm(String digest, List<Plan.Step> shown) {
        if (digest == null) return false;
        // By confirming a step that warns that another host may still run kubeadm, the person says that the other host
        // is off. So the person has it switched off first.
        wishes().values().stream()
                .filter(wish ->
                        shown.stream().anyMatch(step -> step.why().contains(wish.name + " may still run kubeadm")))
                .forEach(wish -> world.technician.switchOff(world.serverOf(wish)));
        world.oracle.consents.confirmed(shown, DecisionFiles.confirmationPath(digest));
        var changes = new Changes(
                Map.of(DecisionFiles.confirmationPath(digest), DecisionFiles.confirmation(digest, "")), Set.of());
        push(Forge.changed(forge.main(), changes), wishes(), "confirms " + shown);
        return true;
    }

    public void deleteConfirmations() {
        Set<String> spent = Set.copyOf(
                StatusFiles.below("confirmations/", forge.main().files).keySet());
        push(Forge.changed(forge.main(), new Changes(Map.of(), spent)), wishes(), "deletes " + spent);
    }

    public void planAgain() {
        world.oracle.consents.planned(intent(forge.main().files, wishes()));
    }

    private SortedMap<String, SourceFile> statusFiles() {
        return filesOf(forge.branches.get(world.statusBranch));
    }

    /** Commits the changes to the branch that has the status. */
    private void decide(Changes changes, String what) {
        Forge.Commit tip = forge.branches.get(world.statusBranch);
        if (tip == null) return;
        touch(changes);
        if (world.statusBranch.equals(Forge.MAIN)) {
            push(Forge.changed(tip, changes), wishes(), what);
        } else {
            forge.commit(world.statusBranch, Forge.changed(tip, changes), tip.intent, false);
            planAgain();
            world.stirred("a person " + what);
        }
    }

    private void touch(Changes changes) {
        for (Wish wish : wishes().values()) {
            if (world.oracle
                    .past
                    .namesOf(wish.name)
                    .flatMap(name -> Stream.of(DecisionFiles.exclusionPath(name), DecisionFiles.answerPath(name)))
                    .anyMatch(path -> changes.written().containsKey(path)
                            || changes.deleted().contains(path))) {
                world.oracle.stops.touched(world.serverOf(wish));
                world.flashOracle.answered(world.serverOf(wish));
            }
        }
    }

    private void push(SortedMap<String, SourceFile> files, SortedMap<Integer, Wish> wishes, String what) {
        Forge.Commit commit = forge.commit(Forge.MAIN, files, intent(files, wishes), false);
        history.add(commit);
        world.rollOracle.look();
        world.stirred("a person, in " + commit.id + ", " + what);
    }

    private Map<Integer, Forge.Ask> asks(SortedMap<String, SourceFile> files, SortedMap<Integer, Wish> wishes) {
        Forge.Ask now = new Forge.Ask(world.clock.millis());
        Map<Integer, Forge.Ask> asks = new HashMap<>();
        for (int slot : wishes.keySet()) {
            String path = "hosts/" + slot + ".yaml";
            boolean same = files.get(path).equals(filesOf(forge.main()).get(path))
                    && rivals(wishes, slot).equals(rivals(wishes(), slot));
            asks.put(slot, same ? forge.main().intent.asks().get(slot) : now);
        }
        return asks;
    }

    /**
     * Returns the numbers of all files that claim this host's BMC or MAC, including the host's own file. The host's own
     * request starts to count only with the push that corrects the other files.
     */
    public static List<Integer> rivals(SortedMap<Integer, Wish> wishes, int slot) {
        Wish own = wishes.get(slot);
        return wishes.keySet().stream()
                .filter(other -> wishes.get(other).bmcOf == own.bmcOf || wishes.get(other).macOf == own.macOf)
                .toList();
    }

    private Forge.Intent intent(SortedMap<String, SourceFile> files, SortedMap<Integer, Wish> wishes) {
        return intent(files, wishes, asks(files, wishes));
    }

    @SuppressWarnings("ReferenceEquality") // Identical pushes are still two pushes.
    private Forge.Intent intent(
            SortedMap<String, SourceFile> files, SortedMap<Integer, Wish> wishes, Map<Integer, Forge.Ask> asks) {
        SortedMap<String, SourceFile> status = world.statusBranch.equals(Forge.MAIN) ? files : statusFiles();
        Forge.Commit tip = forge.branches.get(world.statusBranch);
        SortedMap<String, SourceFile> believed =
                tip == null || tip.lastWritten == null ? status : tip.lastWritten.files;
        Instant now = world.clock.wall();
        // Most plans are never looked at, so each plan is computed only when it is first needed.
        Forge.Intent last = forge.main() == null ? null : forge.main().intent;
        boolean answered = tip != null && tip.lastWritten != null && tip.lastWritten.intent == last;
        Plan[] plan = {null};
        return new Forge.Intent(wishes, asks, terms.copy(), answered ? null : last, () -> {
            if (plan[0] != null) return plan[0];
            FleetFile.Found fleet = StatusFiles.fleet(believed, RecordSignature.unchecked());
            DesiredState desired = FleetReader.read(StatusFiles.sources(files, status));
            plan[0] = Plan.of(desired, records(believed), fleet == null ? null : fleet.file(), now);
            return plan[0];
        });
    }
}
