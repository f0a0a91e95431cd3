<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testsuite name="cart" time="0.006444" disabled="0" errors="0" tests="5" failures="1" skipped="3" hostname="vm">
		<testcase name="works" time="0.001417" classname="test" file="/workspace/a.test.mjs"/>
		<testsuite name="empty" time="0.001129" disabled="0" errors="0" tests="1" failures="0" skipped="0" hostname="vm">
			<testcase name="works" time="0.000841" classname="test" file="/workspace/a.test.mjs"/>
		</testsuite>
		<testcase name="skips" time="0.000607" classname="test" file="/workspace/a.test.mjs">
			<skipped type="skipped" message="true"/>
		</testcase>
		<testcase name="is planned" time="0.000198" classname="test" file="/workspace/a.test.mjs">
			<skipped type="todo" message="true"/>
		</testcase>
		<testcase name="is unfinished" time="0.000631" classname="test" file="/workspace/a.test.mjs" failure="no">
			<skipped type="todo" message="true"/>
			<failure type="testCodeFailure" message="no">
[Error [ERR_TEST_FAILURE]: no] {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: Error: no
}
			</failure>
		</testcase>
	</testsuite>
	<testsuite name="tax" time="0.006177" disabled="0" errors="0" tests="2" failures="2" skipped="0" hostname="vm">
		<testcase name="works" time="0.000514" classname="test" file="/workspace/a.test.mjs" failure="no">
			<failure type="testCodeFailure" message="no">
Error [ERR_TEST_FAILURE]: no
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: Error: no
}
			</failure>
		</testcase>
		<testsuite name="empty" time="0.004924" disabled="0" errors="0" tests="1" failures="1" skipped="0" hostname="vm">
			<testcase name="works" time="0.004551" classname="test" file="/workspace/a.test.mjs" failure="no">
				<failure type="testCodeFailure" message="no">
Error [ERR_TEST_FAILURE]: no
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: Error: no
}
				</failure>
			</testcase>
		</testsuite>
	</testsuite>
	<testcase name="skipped suite" time="0.000087" classname="test" file="/workspace/a.test.mjs">
		<skipped type="skipped" message="true"/>
	</testcase>
	<testsuite name="planned suite" time="0.000647" disabled="0" errors="0" tests="1" failures="0" skipped="1" hostname="vm">
		<testcase name="inner" time="0.000516" classname="test" file="/workspace/a.test.mjs">
			<skipped type="todo" message="true"/>
		</testcase>
	</testsuite>
	<testsuite name="all skipped" time="0.001409" disabled="0" errors="0" tests="1" failures="0" skipped="1" hostname="vm">
		<testcase name="inner" time="0.001101" classname="test" file="/workspace/a.test.mjs">
			<skipped type="skipped" message="true"/>
		</testcase>
	</testsuite>
	<testsuite name="parent" time="0.001201" disabled="0" errors="0" tests="1" failures="0" skipped="0" hostname="vm">
		<testcase name="child" time="0.000546" classname="test" file="/workspace/a.test.mjs"/>
	</testsuite>
	<testsuite name="good parent" time="0.000463" disabled="0" errors="0" tests="1" failures="0" skipped="0" hostname="vm">
		<testcase name="child" time="0.000140" classname="test" file="/workspace/a.test.mjs"/>
	</testsuite>
	<testsuite name="hook" time="0.000489" disabled="0" errors="0" tests="1" failures="1" skipped="0" hostname="vm">
		<testcase name="inner" time="0.000000" classname="test" file="/workspace/a.test.mjs" failure="test did not finish before its parent and was cancelled">
			<failure type="cancelledByParent" message="test did not finish before its parent and was cancelled">
[Error [ERR_TEST_FAILURE]: test did not finish before its parent and was cancelled] { code: 'ERR_TEST_FAILURE', failureType: 'cancelledByParent', cause: 'test did not finish before its parent and was cancelled' }
			</failure>
		</testcase>
	</testsuite>
	<testcase name="a &lt; b &amp; &amp;quot;c&amp;quot; # d" time="0.000140" classname="test" file="/workspace/a.test.mjs"/>
	<testcase name="alone" time="0.000109" classname="test" file="/workspace/a.test.mjs"/>
	<testcase name="broken.test.mjs" time="0.172222" classname="test" file="/workspace/broken.test.mjs" failure="test failed">
		<failure type="testCodeFailure" message="test failed">
[Error: test failed] { code: 'ERR_TEST_FAILURE', failureType: 'testCodeFailure', cause: 'test failed', exitCode: 1, signal: null }
		</failure>
	</testcase>
	<!-- tests 17 -->
	<!-- suites 8 -->
	<!-- pass 7 -->
	<!-- fail 4 -->
	<!-- cancelled 1 -->
	<!-- skipped 2 -->
	<!-- todo 3 -->
	<!-- duration_ms 509.050736 -->
</testsuites>
