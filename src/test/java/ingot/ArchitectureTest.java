package ingot;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.constructors;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaPackage;
import com.tngtech.archunit.core.domain.PackageMatcher;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import ingot.status.host.Attempt;
import ingot.status.host.HostDraft;
import ingot.status.host.HostRecord;
import java.time.Instant;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds each package to what its package-info says, and the design's other rules. */
class ArchitectureTest {
    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("ingot");
    private static final String[] PURE = {"ingot.fleet..", "ingot.status..", "ingot.decide.."};
    private static final int LARGEST_PACKAGE = 35;

    @Test
    void eachPackageUsesOnlyWhatItsPackageInfoAllows() {
        Set<String> strays = new TreeSet<>();
        SOURCE.forEach(type -> type.getDirectDependenciesFromSelf().forEach(dependency -> {
            String target = dependency.getTargetClass().getPackageName();
            if (!target.startsWith("ingot.") || target.equals(type.getPackageName())) return;
            if (Stream.of(type.getPackage().getAnnotationOfType(MayUse.class).value())
                    .noneMatch(allowed -> PackageMatcher.of("ingot." + allowed).matches(target)))
                strays.add(type.getName() + " uses " + target);
        }));
        assertEquals(Set.of(), strays);
    }

    @Test
    void eachPackageSaysWhatItIsForAndIsSmall() {
        for (JavaPackage each : SOURCE.getPackage("ingot").getSubpackagesInTree()) {
            assertTrue(each.isAnnotatedWith(MayUse.class), each.getName() + " needs a package-info.java");
            long files = each.getClasses().stream()
                    .filter(type -> type.isTopLevelClass() && !type.isArray())
                    .count();
            assertTrue(files <= LARGEST_PACKAGE, each.getName() + " has " + files + " files");
        }
    }

    @Test
    void noArrowRunsBackBetweenTheTopLevelPackages() {
        slices().matching("ingot.(*)..").should().beFreeOfCycles().check(SOURCE);
    }

    @Test
    void kubeadmIsUsedOnlyInItsOwnPackagesAndWhereItsKindIsChosen() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..kubeadm")
                .and()
                .haveNameNotMatching(
                        ".*\\.(ControlPlane|ClusterReader|ClusterKinds|OrderWriter|FirstBootData|ChangeExecutor|KubeSession)(\\$.*)?")
                .should()
                .dependOnClassesThat()
                .haveNameMatching("ingot\\.(.*\\.kubeadm\\..*|fleet\\.ControlPlane\\$Kubeadm)")
                .check(SOURCE);
    }

    @Test
    void onlyTheirRulesCanAllowTheHarmfulSteps() {
        constructors()
                .that()
                .areDeclaredInClassesThat()
                .haveSimpleName("Allowed")
                .should()
                .bePrivate()
                .check(SOURCE);
    }

    /** The exceptions sum up or repeat what hosts show, or only wake a host sooner than the regular resync would. */
    @Test
    void noDecisionReadsTheReasonThatAHostShows() {
        noClasses()
                .that()
                .resideInAnyPackage("ingot.decide..", "ingot.reconcile")
                .and()
                .resideOutsideOfPackage("ingot.decide.plan")
                .and()
                .haveNameNotMatching(".*\\.(HostContext|FleetSummary|BiosFindings|Engine)")
                .should()
                .callMethod(HostRecord.class, "reason")
                .orShould()
                .getField(HostDraft.class, "reason")
                .check(SOURCE);
    }

    @Test
    void onlyAJobLooksAtThePurposeOfAnAttempt() {
        noClasses()
                .that()
                .haveNameNotMatching(".*\\.(AttemptJob|DiskJob)(\\$.*)?")
                .should()
                .callMethod(Attempt.class, "purpose")
                .check(SOURCE);
    }

    @Test
    void recordsAndDecisionsKnowNoFrameworkAndDoNoIo() {
        classes()
                .that()
                .resideInAnyPackage(PURE)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "",
                        "ingot..",
                        "java..",
                        "org.jspecify..",
                        "com.fasterxml..",
                        "org.yaml..",
                        "org.apache.james.mime4j..",
                        "com.samskivert..")
                .check(SOURCE);
        noClasses()
                .that()
                .resideInAnyPackage(PURE)
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "java\\.(nio\\.(file|channels)\\..*|io\\.File.*|net\\.(?!URI|URLEncoder).*|util\\.concurrent\\..*)")
                .check(SOURCE);
    }

    @Test
    void timeAndRandomnessAreInjected() {
        noClasses()
                .that()
                .resideInAnyPackage("ingot.fleet..", "ingot.status..", "ingot.decide..", "ingot.reconcile..")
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
                .resideInAPackage("ingot.reconcile..")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "(io|org\\.eclipse|jakarta)\\..*|ingot\\.(bmc|boot)\\.[a-z]+\\..*|.*\\.(GitStore|BootService|Key|DirectorySecrets)")
                .check(SOURCE);
    }
}
