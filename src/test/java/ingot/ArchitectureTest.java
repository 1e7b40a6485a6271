package ingot;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** Holds the arrows of docs/architecture.md. */
class ArchitectureTest {
    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("ingot");
    private static final String[] PURE = {"ingot.fleet", "ingot.status", "ingot.decide"};
    private static final Map<String, String> ARROWS = Map.ofEntries(
            Map.entry("fleet", ""),
            Map.entry("secrets", ""),
            Map.entry("status", "fleet"),
            Map.entry("git", "fleet"),
            Map.entry("decide", "fleet status"),
            Map.entry("metrics", "boot fleet reconcile status"),
            Map.entry("bmc", "fleet secrets status"),
            Map.entry("boot", "fleet status"),
            Map.entry("cluster", "fleet secrets status"),
            Map.entry("importer", "fleet secrets status"),
            Map.entry("reconcile", "bmc boot cluster decide fleet git secrets status"),
            Map.entry("sim", "bmc boot cluster fleet secrets status"),
            Map.entry("daemon", "bmc boot cluster fleet git metrics reconcile secrets status"),
            Map.entry("cli", "bmc boot cluster daemon decide fleet git importer metrics reconcile secrets sim status"));

    @Test
    void eachPackageUsesOnlyThoseBelowIt() {
        Set<String> strays = new TreeSet<>();
        SOURCE.forEach(type -> type.getDirectDependenciesFromSelf().forEach(dependency -> {
            String from = type.getPackageName().split("\\.", -1)[1];
            String[] target = dependency.getTargetClass().getPackageName().split("\\.", -1);
            if (!target[0].equals("ingot") || target[1].equals(from)) return;
            if (!List.of(ARROWS.getOrDefault(from, "").split(" ", -1)).contains(target[1]))
                strays.add(type.getName() + " uses " + target[1]);
        }));
        assertEquals(Set.of(), strays);
    }

    @Test
    void recordsAndDecisionsKnowNoFrameworkAndDoNoIo() {
        classes()
                .that()
                .resideInAnyPackage(PURE)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "", "ingot..", "java..", "org.jspecify..", "com.fasterxml..", "org.yaml..", "com.samskivert..")
                .check(SOURCE);
        noClasses()
                .that()
                .resideInAnyPackage(PURE)
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "java\\.(nio\\.(file|channels)\\..*|io\\.File.*|net\\.(?!URI).*|util\\.concurrent\\..*)")
                .check(SOURCE);
    }

    @Test
    void timeAndRandomnessAreInjected() {
        noClasses()
                .that()
                .resideInAnyPackage("ingot.fleet", "ingot.status", "ingot.decide", "ingot.reconcile")
                .and()
                .doNotHaveSimpleName("ThreadLoop")
                .should()
                .callMethod(Instant.class, "now")
                .orShould()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .dependOnClassesThat()
                .haveNameMatching("java\\.(util\\.(Random|UUID)|security\\.SecureRandom)")
                .check(SOURCE);
    }

    @Test
    void theLoopChoosesNoImplementation() {
        noClasses()
                .that()
                .resideInAPackage("ingot.reconcile")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "(io|org\\.eclipse|jakarta)\\..*|ingot\\.(bmc|boot)\\.[a-z]+\\..*|.*\\.(GitStore|BootService|Key|DirectorySecrets)")
                .check(SOURCE);
    }
}
