package io.berth.impl;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.berth.api", "io.berth.impl");

    @Test
    void packagesHaveNoCycles() {
        slices().matching("io.berth.impl.(*)..").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void onlyTheEdgeKnowsTheFramework() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..impl.osgi")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.osgi.framework..", "org.osgi.service..")
                .check(CLASSES);
    }

    @Test
    void onlyTheLinkerAndTheLoaderKnowJna() {
        noClasses()
                .that()
                .resideOutsideOfPackages("..impl.jna", "..impl.process", "..impl.probe")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("com.sun.jna..")
                .check(CLASSES);
    }
}
