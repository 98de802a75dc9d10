# Keep each list in alphabetical order. scripts/lint reports a source or test that is in none.

bin_PROGRAMS = dslgen
noinst_LIBRARIES = libdslgen.a

libdslgen_a_SOURCES = \
	src/apc/abreast.c \
	src/apc/across.c \
	src/apc/addresses.c \
	src/apc/arms.c \
	src/apc/balance.c \
	src/apc/between.c \
	src/apc/carry.c \
	src/apc/chains.c \
	src/apc/clone.c \
	src/apc/common.c \
	src/apc/contraction.c \
	src/apc/contraction_blocks.c \
	src/apc/cost.c \
	src/apc/counts.c \
	src/apc/dead.c \
	src/apc/descent.c \
	src/apc/describe.c \
	src/apc/factor.c \
	src/apc/factor_lines.c \
	src/apc/filter_loops.c \
	src/apc/fills.c \
	src/apc/filters.c \
	src/apc/fitting.c \
	src/apc/followers.c \
	src/apc/footprint.c \
	src/apc/fuse.c \
	src/apc/groups.c \
	src/apc/halves.c \
	src/apc/in_place.c \
	src/apc/hubs.c \
	src/apc/instructions.c \
	src/apc/invariants.c \
	src/apc/interleave.c \
	src/apc/lanes.c \
	src/apc/lanes_gathers.c \
	src/apc/lanes_guesses.c \
	src/apc/lanes_pairs.c \
	src/apc/lanes_reductions.c \
	src/apc/lanes_stores.c \
	src/apc/layout.c \
	src/apc/margins.c \
	src/apc/marks.c \
	src/apc/neighbours.c \
	src/apc/networks.c \
	src/apc/obstacles.c \
	src/apc/order.c \
	src/apc/outputs.c \
	src/apc/pairs.c \
	src/apc/panels.c \
	src/apc/partition.c \
	src/apc/passes.c \
	src/apc/prefetch.c \
	src/apc/prefixes.c \
	src/apc/premises.c \
	src/apc/register_tiles.c \
	src/apc/registers.c \
	src/apc/remarks.c \
	src/apc/revisits.c \
	src/apc/rings.c \
	src/apc/routine.c \
	src/apc/rows.c \
	src/apc/runs.c \
	src/apc/scalars.c \
	src/apc/scatters.c \
	src/apc/siblings.c \
	src/apc/skeletal.c \
	src/apc/slices.c \
	src/apc/specialise.c \
	src/apc/stages.c \
	src/apc/steady.c \
	src/apc/strips.c \
	src/apc/sweeps.c \
	src/apc/tables.c \
	src/apc/tiles.c \
	src/apc/totals.c \
	src/apc/twins.c \
	src/apc/weights.c \
	src/apc/window.c \
	src/bindings/comments.c \
	src/bindings/python.c \
	src/cluster/backwards.c \
	src/cluster/blocks.c \
	src/cluster/distributor.c \
	src/cluster/folds.c \
	src/cluster/frames.c \
	src/cluster/gathered_terms.c \
	src/cluster/ghost_plans.c \
	src/cluster/ghosts.c \
	src/cluster/helpers.c \
	src/cluster/homes.c \
	src/cluster/inspection.c \
	src/cluster/intervals.c \
	src/cluster/kept_values.c \
	src/cluster/launches.c \
	src/cluster/local.c \
	src/cluster/numberings.c \
	src/cluster/passes.c \
	src/cluster/pinned_totals.c \
	src/cluster/places.c \
	src/cluster/reads.c \
	src/cluster/recuts.c \
	src/cluster/relay.c \
	src/cluster/renumber.c \
	src/cluster/scans.c \
	src/cluster/shared_bins.c \
	src/cluster/shared_totals.c \
	src/cluster/sharer.c \
	src/cluster/shares.c \
	src/cluster/sifts.c \
	src/cluster/slots.c \
	src/cluster/spread.c \
	src/cluster/stage_axes.c \
	src/cluster/staged_totals.c \
	src/cluster/statements.c \
	src/cluster/walks.c \
	src/cluster/ways.c \
	src/eval/array.c \
	src/eval/doubt.c \
	src/eval/evaluate.c \
	src/eval/interval.c \
	src/eval/machine.c \
	src/eval/regroup.c \
	src/eval/sorted.c \
	src/eval/value.c \
	src/examine/algebra.c \
	src/examine/attempt.c \
	src/examine/claim.c \
	src/examine/compiled.c \
	src/examine/draw.c \
	src/examine/examine.c \
	src/examine/examples.c \
	src/examine/golden.c \
	src/examine/instances.c \
	src/examine/ledger.c \
	src/examine/settings.c \
	src/examine/written.c \
	src/explain/amount.c \
	src/explain/components.c \
	src/explain/design.c \
	src/explain/forecast.c \
	src/explain/formula.c \
	src/explain/graph.c \
	src/explain/graph_json.c \
	src/explain/graph_text.c \
	src/explain/page.c \
	src/explain/page_data.c \
	src/explain/page_design.c \
	src/explain/page_lineage.c \
	src/explain/page_tables.c \
	src/explain/passes.c \
	src/explain/report.c \
	src/explain/report_aides.c \
	src/explain/report_memory.c \
	src/explain/report_passes.c \
	src/explain/report_remarks.c \
	src/explain/report_stages.c \
	src/explain/report_traffic.c \
	src/explain/reporter.c \
	src/explain/routines.c \
	src/explain/sheet.c \
	src/explain/stages.c \
	src/explain/tally.c \
	src/explain/traffic.c \
	src/explain/traffic_json.c \
	src/explain/transfers.c \
	src/explain/wording.c \
	src/formats/codec.c \
	src/formats/columns.c \
	src/formats/csv.c \
	src/formats/delimited.c \
	src/formats/edge_list.c \
	src/formats/entries.c \
	src/formats/fit.c \
	src/formats/flat.c \
	src/formats/formats.c \
	src/formats/gmsh_groups.c \
	src/formats/gmsh_mesh.c \
	src/formats/gmsh_scanner.c \
	src/formats/gmsh_sections.c \
	src/formats/gmsh_views.c \
	src/formats/graph.c \
	src/formats/graph_values.c \
	src/formats/gzip.c \
	src/formats/jpeg.c \
	src/formats/library.c \
	src/formats/lines.c \
	src/formats/matrix_market.c \
	src/formats/mesh.c \
	src/formats/mesh_invent.c \
	src/formats/netpbm.c \
	src/formats/node_ids.c \
	src/formats/npy.c \
	src/formats/numbered.c \
	src/formats/numeral.c \
	src/formats/picture.c \
	src/formats/png.c \
	src/formats/raw.c \
	src/formats/regions.c \
	src/formats/samples.c \
	src/formats/sparse.c \
	src/formats/structure.c \
	src/formats/table.c \
	src/formats/table_layout.c \
	src/formats/table_read.c \
	src/formats/tiff.c \
	src/formats/vtk.c \
	src/formats/vtk_lattice.c \
	src/formats/vtk_mesh.c \
	src/formats/wav.c \
	src/frameworks/c_text.c \
	src/frameworks/debug.c \
	src/frameworks/directives.c \
	src/frameworks/effects.c \
	src/frameworks/emit.c \
	src/frameworks/emit_loads.c \
	src/frameworks/emit_notes.c \
	src/frameworks/emit_skeleton.c \
	src/frameworks/emit_value.c \
	src/frameworks/entry.c \
	src/frameworks/entry_cluster.c \
	src/frameworks/entry_device.c \
	src/frameworks/file.c \
	src/frameworks/formulas.c \
	src/frameworks/framer.c \
	src/frameworks/generate.c \
	src/frameworks/handle.c \
	src/frameworks/lines.c \
	src/frameworks/loads.c \
	src/frameworks/names.c \
	src/frameworks/print_c.c \
	src/frameworks/provenance.c \
	src/frameworks/rooms.c \
	src/frameworks/schedule.c \
	src/frameworks/scratch.c \
	src/frameworks/select.c \
	src/frameworks/skeleton.c \
	src/frameworks/teams.c \
	src/frameworks/unused.c \
	src/frameworks/widths.c \
	src/grid/bins.c \
	src/grid/box.c \
	src/grid/bundles.c \
	src/grid/cover.c \
	src/grid/cover_border.c \
	src/grid/cover_centre.c \
	src/grid/halos.c \
	src/grid/jam.c \
	src/grid/kernel.c \
	src/grid/ordered.c \
	src/grid/passes.c \
	src/grid/placement.c \
	src/grid/regrouping.c \
	src/grid/scans.c \
	src/grid/splits.c \
	src/grid/stencils.c \
	src/grid/trees.c \
	src/grid/waves.c \
	src/infer/alike.c \
	src/infer/apart.c \
	src/infer/backchain.c \
	src/infer/ceilings.c \
	src/infer/element.c \
	src/infer/exact.c \
	src/infer/facts.c \
	src/infer/formula.c \
	src/infer/fourier_motzkin.c \
	src/infer/linear.c \
	src/infer/prove.c \
	src/infer/queries.c \
	src/infer/ragged.c \
	src/infer/range.c \
	src/infer/scalar.c \
	src/infer/subsume.c \
	src/infer/types.c \
	src/infer/waist.c \
	src/match/analysis.c \
	src/match/miss.c \
	src/match/pattern.c \
	src/match/regex.c \
	src/match/scope.c \
	src/match/template.c \
	src/pe/indices.c \
	src/pe/partial.c \
	src/pe/sums.c \
	src/run/bind.c \
	src/run/cache.c \
	src/run/choices.c \
	src/run/compare.c \
	src/run/digest.c \
	src/run/driver.c \
	src/run/driver_text.c \
	src/run/files.c \
	src/run/fingerprint.c \
	src/run/invent.c \
	src/run/judge.c \
	src/run/likely.c \
	src/run/literal.c \
	src/run/mend.c \
	src/run/message.c \
	src/run/notation.c \
	src/run/process.c \
	src/run/ranks.c \
	src/run/specimens.c \
	src/run/timing.c \
	src/run/toolchain.c \
	src/run/trial.c \
	src/run/tune.c \
	src/run/values.c \
	src/sexpr/budget.c \
	src/sexpr/diag.c \
	src/sexpr/interruption.c \
	src/sexpr/json.c \
	src/sexpr/memory.c \
	src/sexpr/printer.c \
	src/sexpr/progress.c \
	src/sexpr/reader.c \
	src/sexpr/source_file.c \
	src/sexpr/table.c \
	src/sexpr/term.c \
	src/sexpr/text.c \
	src/spec/aides.c \
	src/spec/calls.c \
	src/spec/capacities.c \
	src/spec/check.c \
	src/spec/checks.c \
	src/spec/compounds.c \
	src/spec/emissions.c \
	src/spec/extents.c \
	src/spec/handles.c \
	src/spec/iteration.c \
	src/spec/limits.c \
	src/spec/literals.c \
	src/spec/locals.c \
	src/spec/manual.c \
	src/spec/meaning.c \
	src/spec/mistakes.c \
	src/spec/operator.c \
	src/spec/pack_types.c \
	src/spec/parameter_types.c \
	src/spec/parameters.c \
	src/spec/platform.c \
	src/spec/records.c \
	src/spec/resolve.c \
	src/spec/rowwise.c \
	src/spec/shapes.c \
	src/spec/shown.c \
	src/spec/signature.c \
	src/spec/source.c \
	src/spec/stage_ranges.c \
	src/spec/statements.c \
	src/spec/summaries.c \
	src/spec/warnings.c \
	src/transform/audit.c \
	src/transform/engine.c \
	src/transform/form.c \
	src/transform/grammar.c \
	src/transform/helpers.c \
	src/transform/laps.c \
	src/transform/locate.c \
	src/transform/misses.c \
	src/transform/pack.c \
	src/transform/phase.c \
	src/transform/privacy.c \
	src/transform/rewrite.c \
	src/transform/rule.c \
	src/transform/vocabulary.c \
	src/transform/watch.c

dslgen_SOURCES = \
	src/cli/backdrops.c \
	src/cli/bench.c \
	src/cli/call.c \
	src/cli/check.c \
	src/cli/depfile.c \
	src/cli/explain.c \
	src/cli/generate.c \
	src/cli/help.c \
	src/cli/home.c \
	src/cli/list.c \
	src/cli/main.c \
	src/cli/measure.c \
	src/cli/options.c \
	src/cli/run.c \
	src/cli/test.c \
	src/cli/tune.c

if HAVE_CHECK
check_LIBRARIES = tests/unit/libharness.a

# Each is built from the .c file of its name.
check_PROGRAMS = \
	tests/unit/test_apc \
	tests/unit/test_eval \
	tests/unit/test_eval_doubts \
	tests/unit/test_formats \
	tests/unit/test_formats_absent \
	tests/unit/test_formats_csv \
	tests/unit/test_formats_table \
	tests/unit/test_frameworks \
	tests/unit/test_infer \
	tests/unit/test_infer_ranges \
	tests/unit/test_infer_types \
	tests/unit/test_match \
	tests/unit/test_networks \
	tests/unit/test_pe \
	tests/unit/test_run \
	tests/unit/test_sexpr \
	tests/unit/test_spec \
	tests/unit/test_transform
else
check-local:
	@echo 'The unit tests are skipped: they need Check, which Debian calls check.' >&2
	@test -z "$$DSLGEN_REQUIRE_TOOLS"
endif

shell_tests = \
	tests/across.sh \
	tests/bench-and-tune.sh \
	tests/build-systems.sh \
	tests/check.sh \
	tests/cluster-halos.sh \
	tests/cluster-orders.sh \
	tests/cluster-totals.sh \
	tests/cluster-traffic.sh \
	tests/command-line.sh \
	tests/conformance.sh \
	tests/debugging.sh \
	tests/design-windows.sh \
	tests/design.sh \
	tests/editors.sh \
	tests/elementary.sh \
	tests/dispatch.sh \
	tests/errors.sh \
	tests/explain.sh \
	tests/filters.sh \
	tests/formats.sh \
	tests/freestanding.sh \
	tests/fuzz.sh \
	tests/gpu-design.sh \
	tests/gpu-kit.sh \
	tests/graph-files.sh \
	tests/graphs.sh \
	tests/groups.sh \
	tests/gpu-interface.sh \
	tests/install.sh \
	tests/instructions.sh \
	tests/interface.sh \
	tests/language-reference.sh \
	tests/limits.sh \
	tests/linalg.sh \
	tests/machinery.sh \
	tests/mesh-files.sh \
	tests/mesh-pictures.sh \
	tests/models.sh \
	tests/mpi-driver.sh \
	tests/mpi-ghosts.sh \
	tests/mpi-gpu.sh \
	tests/mpi-interface.sh \
	tests/mpi-meshes.sh \
	tests/mpi-runtime.sh \
	tests/new-operator.sh \
	tests/pack-features.sh \
	tests/pack-loading.sh \
	tests/pack-names.sh \
	tests/page.sh \
	tests/pack-tests.sh \
	tests/photograph.sh \
	tests/prepared.sh \
	tests/python.sh \
	tests/query.sh \
	tests/ragged.sh \
	tests/random.sh \
	tests/ranks.sh \
	tests/renumbering.sh \
	tests/revisits.sh \
	tests/running.sh \
	tests/saved-text.sh \
	tests/sets.sh \
	tests/sorts.sh \
	tests/stable-text.sh \
	tests/support.sh \
	tests/sweep.sh \
	tests/tables.sh \
	tests/threads.sh \
	tests/traversals.sh \
	tests/tutorial.sh \
	tests/vtk.sh \
	tests/uniform-meshes.sh \
	tests/unstructured-meshes.sh \
	tests/waist.sh \
	tests/watching.sh

# `make check-quick` leaves these out. The longest starts first, so that the others run beside it.
if SLOW_TESTS
slow_tests = \
	tests/slow-sweep-specs.sh \
	tests/slow-compare.sh \
	tests/slow-conformance.sh \
	tests/slow-gpu-vast.sh \
	tests/slow-cuda.sh \
	tests/slow-models.sh \
	tests/slow-mpi-cases.sh \
	tests/slow-mpi-specs.sh \
	tests/slow-nvcc.sh \
	tests/slow-opencl.sh \
	tests/slow-regrouping.sh \
	tests/slow-strict.sh \
	tests/slow-sweep-examples.sh \
	tests/slow-sweep-image.sh \
	tests/slow-targets.sh \
	tests/tasks.sh \
	tests/whole-loops.sh \
	tests/slow-vast.sh
endif

# Flags. Contraction is off so that the evaluator rounds each operation as the language says.

AM_CPPFLAGS = -I$(srcdir)/src -D_XOPEN_SOURCE=700 -DDSLGEN_DATA_DIRECTORY='"$(pkgdatadir)"' \
	-DDSLGEN_BINARY_DIRECTORY='"$(bindir)"' -DDSLGEN_SOURCE_DIRECTORY='"$(abs_srcdir)"' \
	$(GC_CFLAGS) $(GMP_CFLAGS) $(NETTLE_CFLAGS) $(PCRE2_CFLAGS) $(CHECK_CFLAGS) \
	$(JPEG_CFLAGS) $(PNG_CFLAGS) $(SNDFILE_CFLAGS) $(TIFF_CFLAGS) $(ZLIB_CFLAGS)
AM_CFLAGS = -std=c11 -Wall -Wextra -ffp-contract=off

if WERROR
AM_CFLAGS += -Werror
endif

if SANITIZERS
AM_CPPFLAGS += -DDSLGEN_PLAIN_MALLOC
AM_CFLAGS += -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
# Nothing is freed by hand, so without the collector everything leaks.
sanitizer_environment = export ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1;
endif

libraries = libdslgen.a $(GC_LIBS) $(GMP_LIBS) $(NETTLE_LIBS) $(PCRE2_LIBS) \
	$(JPEG_LIBS) $(PNG_LIBS) $(ZLIB_LIBS)
dslgen_LDADD = $(libraries)

# These hold the version and the prefix, which dependency tracking does not see.
configured_objects = src/cli/home.$(OBJEXT) src/cli/main.$(OBJEXT)
$(configured_objects): Makefile

# And these depend on which libraries configure found.
optional_objects = src/formats/gzip.$(OBJEXT) src/formats/jpeg.$(OBJEXT) src/formats/png.$(OBJEXT) \
	src/formats/tiff.$(OBJEXT) src/formats/wav.$(OBJEXT)
$(optional_objects): config.status

# Packs, platforms and specs. A binary with dslgen.home beside it reads them from the source tree.

data_directories = gdb packs page platforms specs
EXTRA_dslgen_DEPENDENCIES = dslgen.home
CLEANFILES = dslgen.home

dslgen.home:
	$(AM_V_GEN)echo '$(srcdir)' > $@

# Installing

completiondir = $(datadir)/bash-completion/completions
vimdir = $(datadir)/vim/vimfiles
dist_completion_DATA = completion/dslgen

# These are written while installing, since they say where the rest is.
man_page = $(DESTDIR)$(mandir)/man1/dslgen.1
cmake_note = $(DESTDIR)$(pkgdatadir)/cmake/installation.cmake

# The shell variable `action` is install or uninstall.
install_files = INSTALL_DATA='$(INSTALL_DATA)' MKDIR_P='$(MKDIR_P)' \
	$(SHELL) $(srcdir)/scripts/install-files $$action
install_directories = \
	$(install_files) $(srcdir) "$(DESTDIR)$(pkgdatadir)" $(data_directories) cmake && \
	$(install_files) $(srcdir) "$(DESTDIR)$(docdir)" LICENSE README.md docs examples && \
	$(install_files) $(srcdir)/editors/vim "$(DESTDIR)$(vimdir)" autoload ftdetect ftplugin syntax && \
	$(install_files) $(srcdir)/editors "$(DESTDIR)$(pkgdatadir)" vscode

install-data-local: dslgen$(EXEEXT)
	action=install && $(install_directories)
	printf 'set(dslgen_%s [==[%s]==])\n' version '$(VERSION)' data_directory "$(pkgdatadir)" \
	    program "$(bindir)/$$(echo dslgen | sed '$(transform)')$(EXEEXT)" > "$(cmake_note)"
	chmod 644 "$(cmake_note)"
	$(sanitizer_environment) if help=$$(./dslgen$(EXEEXT) --help); then \
	    $(MKDIR_P) "$(DESTDIR)$(mandir)/man1" && printf '%s\n' "$$help" | \
	    VERSION='$(VERSION)' pkgdatadir="$(pkgdatadir)" docdir="$(docdir)" \
	    $(AWK) -f $(srcdir)/man/from-help.awk - $(srcdir)/man/dslgen.1.in > "$(man_page)" && \
	    chmod 644 "$(man_page)"; \
	else \
	    echo 'dslgen does not run on this machine, so it gets no man page.' >&2; \
	fi

uninstall-local:
	rm -f "$(man_page)" "$(cmake_note)"
	action=uninstall && $(install_directories)

# Tests

tests_unit_libharness_a_SOURCES = tests/unit/arrays.c tests/unit/fixtures.c \
	tests/unit/harness.c
LDADD = tests/unit/libharness.a $(libraries) $(CHECK_LIBS)

# Its own copies of these, built as if no optional library were found, hide the library's.
tests_unit_test_formats_absent_SOURCES = tests/unit/test_formats_absent.c \
	src/formats/gzip.c src/formats/jpeg.c src/formats/png.c src/formats/tiff.c src/formats/wav.c
tests_unit_test_formats_absent_CPPFLAGS = $(AM_CPPFLAGS) -DDSLGEN_WITHOUT_JPEG -DDSLGEN_WITHOUT_PNG \
	-DDSLGEN_WITHOUT_SNDFILE -DDSLGEN_WITHOUT_TIFF -DDSLGEN_WITHOUT_ZLIB

# Tools that the shell tests run. They are data, so that they are built but not run as tests.
test_tools = tests/fuzz/specs tests/instructions/examine tests/sweep/record tests/tools/build-and-run tests/tools/cases \
	tests/tools/supports
EXTRA_PROGRAMS = $(test_tools) $(fuzzers)
check_DATA = $(test_tools)
CLEANFILES += $(EXTRA_PROGRAMS)
tests_fuzz_specs_SOURCES = tests/fuzz/arrays.c tests/fuzz/fast.c tests/fuzz/patterns.c \
	tests/fuzz/specs.c tests/fuzz/writer.c
tests_fuzz_specs_LDADD = $(libraries)
tests_instructions_examine_LDADD = $(libraries)
tests_sweep_record_LDADD = $(libraries)
tests_tools_build_and_run_LDADD = $(libraries)
tests_tools_cases_LDADD = $(libraries)
tests_tools_supports_LDADD = $(libraries)

tests_instructions_examine_SOURCES = \
	tests/instructions/batch.c \
	tests/instructions/instances.c \
	tests/instructions/lanes.c \
	tests/instructions/main.c \
	tests/instructions/meanings.c \
	tests/instructions/meanings_memory.c \
	tests/instructions/program.c \
	tests/instructions/samples.c \
	tests/instructions/trial.c \
	tests/instructions/verdicts.c

# Only tests/libfuzzer/run builds these, since they need clang.
fuzzers = tests/libfuzzer/formats tests/libfuzzer/generator tests/libfuzzer/reader
tests_libfuzzer_formats_SOURCES = \
	tests/libfuzzer/formats.c \
	tests/libfuzzer/graphs.c \
	tests/libfuzzer/harness.c \
	tests/libfuzzer/meshes.c
tests_libfuzzer_formats_LDADD = $(libraries)
tests_libfuzzer_formats_LDFLAGS = -fsanitize=fuzzer
tests_libfuzzer_generator_SOURCES = \
	tests/libfuzzer/generator.c \
	tests/libfuzzer/harness.c \
	tests/libfuzzer/mutate.c
tests_libfuzzer_generator_LDADD = $(libraries)
tests_libfuzzer_generator_LDFLAGS = -fsanitize=fuzzer
tests_libfuzzer_reader_SOURCES = tests/libfuzzer/harness.c tests/libfuzzer/reader.c
tests_libfuzzer_reader_LDADD = $(libraries)
tests_libfuzzer_reader_LDFLAGS = -fsanitize=fuzzer

TESTS = $(slow_tests) $(check_PROGRAMS) $(shell_tests)
TEST_EXTENSIONS = .sh
SH_LOG_COMPILER = $(SHELL)
AM_TESTS_ENVIRONMENT = $(sanitizer_environment) unset DSLGEN_HOME; \
	export DSLGEN='$(abs_builddir)/dslgen$(EXEEXT)' SRCDIR='$(abs_srcdir)' CC='$(CC)';

.PHONY: check-quick check-unit

check-quick:
	$(MAKE) $(AM_MAKEFLAGS) check \
	    TESTS="$$(printf '%s\n' $(TESTS) | grep -v /slow- | tr '\n' ' ')"

check-unit:
	$(MAKE) $(AM_MAKEFLAGS) check TESTS='$(check_PROGRAMS)'

# What the tests keep from one run to the next.
clean-local:
	rm -rf pocl wine

# The tarball

# Whole directories, so that headers, packs and test data need no lists.
EXTRA_DIST = .ci .clang-format .clang-tidy LICENSE bench cmake $(data_directories) docs \
	editors examples man scripts src tests

# A build in the source tree leaves its files in those directories.
dist-hook:
	chmod -R u+w "$(distdir)"
	$(SHELL) $(srcdir)/scripts/install-files clean "$(distdir)"
	cd "$(distdir)" && rm -f $(check_PROGRAMS) $(EXTRA_PROGRAMS)

# For every test: make distcheck DISTCHECK_CONFIGURE_FLAGS=--enable-slow-tests
AM_DISTCHECK_CONFIGURE_FLAGS = --disable-slow-tests
