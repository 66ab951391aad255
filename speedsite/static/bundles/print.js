(()=>{var t;(t=document.getElementById("print"))==null||t.addEventListener("click",()=>print());})();
//# sourceMappingURL=print.js.map
