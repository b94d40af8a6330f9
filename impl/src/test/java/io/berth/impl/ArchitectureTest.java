package io.berth.impl;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.osgi.framework.Version;

class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.berth.api", "io.berth.impl");

    @Test
    void packagesHaveNoCycles() {
        slices().matching("io.berth.impl.(**)").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void architecturePageNamesEveryPackageAfterThoseThatItKnows() throws IOException {
        String page = Files.readString(Path.of("../docs/architecture.md"));
        String table = page.substring(page.indexOf("## Packages"), page.indexOf("## Invariants"));
        List<String> order = table.lines()
                .filter(line -> line.startsWith("| `"))
                .flatMap(row -> Stream.of(row.substring(1, row.indexOf('|', 1))
                        .replaceAll("[` ]", "")
                        .split(",")))
                .toList();
        List<String> packages = CLASSES.stream()
                .map(JavaClass::getPackageName)
                .filter(name -> name.startsWith("io.berth.impl."))
                .map(name -> name.substring("io.berth.impl.".length()))
                .distinct()
                .toList();

        assertThat(order).containsExactlyInAnyOrderElementsOf(packages);
        for (int i = 0; i < order.size() - 1; i++) {
            noClasses()
                    .that()
                    .resideInAPackage("..impl." + order.get(i))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(order.stream()
                            .skip(i + 1L)
                            .map(later -> "io.berth.impl." + later)
                            .toArray(String[]::new))
                    .check(CLASSES);
        }
    }

    @Test
    void onlyTheEdgeKnowsTheFramework() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..impl.osgi")
                .should()
                // A version is a plain value, and needs no framework to run.
                .dependOnClassesThat(resideInAnyPackage("org.osgi.framework..", "org.osgi.service..")
                        .and(not(equivalentTo(Version.class))))
                .check(CLASSES);
    }

    @Test
    void onlyTheLinkerAndTheLoaderKnowJna() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..impl.probe")
                .and()
                .haveNameNotMatching(".*\\.call\\.link\\.(Jna\\w+|StructCall|RegisterBug)(\\$.*)?")
                .and()
                .haveNameNotMatching(".*\\.os\\.(Libc|FirstUse|Win32|WindowsLoader)(\\$.*)?")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("com.sun.jna..")
                .check(CLASSES);
    }
}
