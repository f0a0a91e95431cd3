<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="9" failures="3" errors="1" time="1.074368">
	<testsuite tests="7" failures="2" time="0.011000" name="shop/cart" timestamp="2026-12-26T07:28:29Z">
		<properties>
			<property name="go.version" value="go1.19.8 linux/amd64"></property>
		</properties>
		<testcase classname="shop/cart" name="TestTable/two" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestTable/two&#xA;    a_test.go:7: no&#xA;    --- FAIL: TestTable/two (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="shop/cart" name="TestTable" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestTable&#xA;--- FAIL: TestTable (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="shop/cart" name="TestSkips" time="0.000000">
			<skipped message="=== RUN   TestSkips&#xA;    a_test.go:4: later&#xA;--- SKIP: TestSkips (0.00s)&#xA;"></skipped>
		</testcase>
		<testcase classname="shop/cart" name="TestAllSkipped/inner" time="0.000000">
			<skipped message="=== RUN   TestAllSkipped/inner&#xA;    a_test.go:9: &#xA;    --- SKIP: TestAllSkipped/inner (0.00s)&#xA;"></skipped>
		</testcase>
		<testcase classname="shop/cart" name="TestWorks" time="0.000000"></testcase>
		<testcase classname="shop/cart" name="TestTable/one_item" time="0.000000"></testcase>
		<testcase classname="shop/cart" name="TestAllSkipped" time="0.000000"></testcase>
	</testsuite>
	<testsuite tests="1" failures="0" time="0.000000" name="shop/exits" timestamp="2026-12-26T07:28:29Z">
		<properties>
			<property name="go.version" value="go1.19.8 linux/amd64"></property>
		</properties>
		<testcase classname="shop/exits" name="TestExits" time="0.009000"></testcase>
	</testsuite>
	<testsuite tests="1" failures="1" time="0.002000" name="shop/tax" timestamp="2026-12-26T07:28:29Z">
		<properties>
			<property name="go.version" value="go1.19.8 linux/amd64"></property>
		</properties>
		<testcase classname="shop/tax" name="TestWorks" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestWorks&#xA;    a_test.go:3: no&#xA;--- FAIL: TestWorks (0.00s)&#xA;</failure>
		</testcase>
	</testsuite>
</testsuites>